"""What a form says, whatever its layout, and the parts that both layouts print alike."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20.stats import BY_NAME, SKILL
from turnkeeper_rules.games.d20.terms import ABILITIES, ANY_ABILITY, SKILLS

from .fields import Fields

Edition = Literal["2014", "2024"]

_NUMBER = re.compile(r"(?<![0-9.])(?:[-+] ?)?[0-9]{1,7}(?![0-9])")
_THOUSANDS = re.compile(r"(?<=[0-9])[,. ](?=[0-9]{3}\b)")
_USES = re.compile(
    r"\b([1-9][0-9]{0,2}) ?(?:x ?|uses? |times )?(?:/|per) ?(short|sr\b|long|lr\b|day)", re.I
)
_COINS = ("pp", "gp", "ep", "sp", "cp")
_MOST_ATTACKS = 12


class AttackRow(NamedTuple):
    name: str
    bonus: str
    damage: str
    notes: str


class SpellRow(NamedTuple):
    name: str
    level: int | None
    is_prepared: bool = True
    uses: str = ""
    """For one that takes no slot: `at will`, or a limit such as `1 per long rest`."""
    roll: str = ""
    """Such as `DEX 13 / +5`."""
    time: str = ""
    range: str = ""
    concentration: bool = False
    ritual: bool = False


class FeatureRow(NamedTuple):
    name: str
    under: str = ""
    """The feature that this is an option of."""
    section: str = ""
    uses: str = ""
    time: str = ""


class ItemRow(NamedTuple):
    name: str
    amount: int = 1
    is_attuned: bool = False


@dataclass(kw_only=True)
class Printed:
    layout: str
    name: str
    classes: str
    species: str
    edition: Edition = "2014"
    is_by_hand: bool = False
    """A person filled it in. Its ticks say what is prepared, and nothing says what is attuned."""
    passive_perception: int | None = None
    size: str = ""
    defences: str = ""
    casts: str = ""
    numbers: dict[str, int] = field(default_factory=dict)
    """By the name of the stat."""
    proficient: list[str] = field(default_factory=list)
    expertise: list[str] = field(default_factory=list)
    slots: dict[int, int] = field(default_factory=dict)
    pact_slots: dict[int, int] = field(default_factory=dict)
    attacks: list[AttackRow] = field(default_factory=list)
    spells: list[SpellRow] = field(default_factory=list)
    features: list[FeatureRow] = field(default_factory=list)
    items: list[ItemRow] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Sentences."""
    unread: list[str] = field(default_factory=list)
    """The parts that are filled in, and that the bot does not keep."""

    def number(self, label: str, text: str, lowest: int, highest: int) -> int | None:
        """Read a box that should hold one number. Anything more in it is a doubt."""
        if not text:
            return None
        found = [int(n.replace(" ", "")) for n in _NUMBER.findall(_THOUSANDS.sub("", text))]
        if not found or not lowest <= found[0] <= highest or re.match(r"[0-9]*d[0-9]", text):
            self.doubts.append(f"{quote(text)} cannot be {label}, and was left out.")
            return None
        if len(found) > 1:
            self.doubts.append(f"{quote(text)} was read as {label} {found[0]}.")
        return found[0]

    def put(self, stat: str, text: str) -> None:
        bounds = BY_NAME.get(stat, SKILL)
        if (number := self.number(stat, text, bounds.lowest, bounds.highest)) is not None:
            self.numbers[stat] = number

    def put_casting(self, ability: str, dc: str, attack: str) -> None:
        """One who has several classes may have a figure for each, such as `INT / WIS`."""
        abilities = [*dict.fromkeys(re.findall(rf"\b(?:{ANY_ABILITY})\b", ability.lower()))]
        if len(abilities) > 1:
            figures = quote(f"{ability}, DC {dc}, attack {attack}")
            self.doubts.append(f"In place of {figures}, each class casts as the rules say.")
            return
        self.casts = abilities[0][:3] if abilities else ""
        for stat, text in (("spell dc", dc), ("spell attack", attack)):
            self.put(stat, "/".join(dict.fromkeys(filter(None, re.split(r" ?[/|] ?", text)))))

    def put_slots(self, level: int, text: str) -> None:
        if count := self.number(f"slots of level {level}", text, 0, 20):
            self.slots[level] = count

    def leave(self, fields: Fields, parts: dict[str, str]) -> None:
        """Name each part that is filled in, by a pattern for its fields."""
        self.unread += [part for part, pattern in parts.items() if fields.matching(pattern)]


def read_shared(printed: Printed, fields: Fields) -> None:
    _read_scores(printed, fields)
    for ability, name in ABILITIES.items():
        printed.put(f"{ability} save", fields.line(f"ST {name}"))
    for skill in SKILLS:
        printed.put(skill, fields.line(skill, skill.split()[0]))
    printed.put("ac", fields.line("AC"))
    printed.put("init", fields.line("Init", "Initiative"))
    printed.put("prof", fields.line("ProfBonus"))
    printed.put("max_hp", fields.line("MaxHP", "HPMax"))
    printed.put("hp", fields.line("CurrentHP", "HPCurrent"))
    printed.put("temp_hp", fields.line("TempHP", "HPTemp"))
    passive = fields.line("Passive1", "Passive")
    printed.passive_perception = printed.number("passive Perception", passive, 0, 50)
    _read_speed(printed, fields.line("Speed"))
    if re.search("[0-9]", xp := fields.line("Experience Points", "XP")):  # Or else “Milestone”.
        printed.put("xp", xp)
    for row in range(1, _MOST_ATTACKS + 1):
        if name := fields.line(f"Wpn Name {row}".removesuffix(" 1")):
            others = f"Wpn{row} AtkBonus", f"Wpn{row} Damage", f"Wpn Notes {row}"
            printed.attacks.append(AttackRow(name, *map(fields.line, others)))
    for coin in _COINS:
        if count := printed.number(coin, fields.line(coin), 0, 1_000_000):
            printed.items.append(ItemRow(coin, count))


def uses_in(text: str) -> str:
    """Return the limit that a text such as `2 / Long Rest` or `1/SR` gives."""
    if not (found := _USES.search(text)):
        return ""
    return f"{found[1]} per {'short' if found[2][0] in 'sS' else 'long'} rest"


def _read_speed(printed: Printed, text: str) -> None:
    walking = re.search(r"([0-9]+) ?ft\.? \(walking\)", text, re.I)
    if metres := re.fullmatch(r"([0-9]{1,2}(?:[.,]5)?) ?m\w*\.?", text, re.I):
        printed.put("speed", str(round(float(metres[1].replace(",", ".")) / 1.5) * 5))
        printed.doubts.append(f"{quote(text)} was read at 5 ft for each 1.5 m.")
        return
    printed.put("speed", walking[1] if walking else text)
    if walking and "," in text:
        printed.unread.append("speeds other than walking")


def _read_scores(printed: Printed, fields: Fields) -> None:
    """Either box may hold the score, so the pair that agrees decides."""
    lone = {}
    for ability in ABILITIES:
        boxes = [text for text in (fields.line(ability), fields.line(f"{ability}mod")) if text]
        typed = [n.replace(" ", "") for box in boxes for n in _NUMBER.findall(box)]
        numbers = [*map(int, typed)]
        scores = [int(text) for text in typed if text.isdigit() and 1 <= int(text) <= 30]
        agreed = [n for n in scores if n // 2 - 5 in numbers]
        if agreed or (scores and max(scores) > 5):
            printed.numbers[ability] = score = max(agreed or scores)
            if len(numbers) > (2 if agreed else 1):
                shown = listing([*map(quote, boxes)])
                printed.doubts.append(f"{ability} has {shown}, and was read as {score}.")
        elif len(numbers) == 1 and -5 <= numbers[0] <= 10:
            printed.numbers[ability] = lone[ability] = max(1, 10 + 2 * numbers[0])
        elif boxes:
            printed.doubts.append(
                f"{quote(' '.join(boxes))} cannot be {ability}, and was left out."
            )
    if lone:
        shown = listing([f"{ability} {score}" for ability, score in lone.items()])
        printed.doubts.append(f"With only a modifier to go by, the bot took {shown}.")
