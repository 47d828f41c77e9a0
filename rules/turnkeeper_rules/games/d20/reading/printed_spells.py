"""Reading a spell as books print it. What cannot be read is kept as its note."""

import re
from dataclasses import replace

from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.games.d20.actions.notation import Line
from turnkeeper_rules.games.d20.compendium import homebrew
from turnkeeper_rules.games.d20.compendium.entries import Entry
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

from . import prose

_SCHOOL = (
    "abjuration|conjuration|divination|enchantment|evocation|illusion|necromancy|transmutation"
)
HEADING = re.compile(
    rf"(?:(?P<nth>[1-9])(?:st|nd|rd|th)[- ]level|level (?P<level>[1-9])) (?P<school>{_SCHOOL})"
    rf"|(?P<cantrip>{_SCHOOL}) cantrip",
    re.I,
)
_FIELDS = re.compile(
    r"casting time:? (?P<time>.{1,200}?) range:? (?P<range>.{1,60}?) (?:components?:? .{1,400}? )?"
    r"duration:? (?P<duration>(?:concentration,? )?(?:up to )?"
    r"(?:[0-9]+ \w+|instantaneous|until dispelled(?: or triggered)?|special))\.? ?(?P<body>.*)",
    re.I,
)
_HIGHER = re.compile(
    r"(?:at higher levels|using a higher-level spell slot|cantrip upgrade)\.?", re.I
)
_ATTACK = re.compile(
    r"make a (?:ranged|melee) spell attack.*?on a hit, (?:[\w ]{1,30} takes )?", re.I
)
_HEALS = re.compile(
    r"regains? (?:a number of )?hit points equal to ([0-9]+d[0-9]+)( (?:\+|plus) your)?", re.I
)
_AREA = re.compile(r"([0-9]+)[- ]foot[- ](radius|cone|cube|line|emanation)", re.I)
_TRIGGERS = {"hit by": "hit", "damage": "taking damage", "casting a spell": "a spell is cast"}
_DC, _BONUS = "DC 29", "+19"
"""These stand in for the caster's own figures while the sentences are read."""


def is_printed(text: str) -> bool:
    return bool(
        re.search(r"casting time", text, re.I) and not re.search(r"\bdoes[^:\n]{0,41}:", text)
    )


def read(name: str, text: str) -> Entry:
    text = " ".join(plain_minus(re.sub(r"[*_#]", "", text)).split())
    heading, fields = HEADING.search(text), _FIELDS.search(text)
    if not (heading and fields):
        raise Refused(
            f"{name} needs a line such as “3rd-level evocation”, "
            "and then its Casting Time, Range and Duration."
        )
    level = int(heading["nth"] or heading["level"] or 0)
    body, higher = [*_HIGHER.split(fields["body"], 1), ""][:2]
    effect, is_whole = _effect(body)
    scaled = _scaled(effect, higher if level else fields["body"], level)
    area = _AREA.search(fields["range"]) or _AREA.search(body)
    has_area = area and effect and "{attack}" not in effect
    parts = (
        _cost(fields["time"]),
        scaled,
        area and has_area and f"{area[2].lower()} {area[1]}",
        _range(fields["range"], is_aimed=bool(has_area) or "{" in effect),
        _duration(fields["duration"]),
    )
    is_whole = is_whole and (not higher or scaled != effect)
    return Entry(
        name=name,
        level=level,
        school=(heading["school"] or heading["cantrip"]).lower(),
        ritual="ritual" in text[: fields.end("time")].lower(),
        does={name: ", ".join(part for part in parts if part)},
        note="" if is_whole else shorten(fields["body"], homebrew.LONGEST_NOTE),
    )


def _effect(body: str) -> tuple[str, bool]:
    """Return the clauses for what it does, and whether they leave nothing out."""
    if found := _HEALS.search(body):
        return f"heals {found[1]}{'+{mod}' if found[2] else ''}", False
    abilities = "|".join(ABILITIES.values())
    words = re.sub(rf"\ban? ({abilities}) saving", rf"a {_DC} \1 saving", body, flags=re.I)
    if attack := _ATTACK.search(words):
        words = f"Spell Attack: {_BONUS} to hit. Hit: {words[attack.end() :]}"
    elif save := re.search(rf"(?:make|succeed on) a {_DC}", words):
        words = f"Each creature must {words[save.start() :]}"
    if (found_in := prose.action(words)) is None:
        return "", False
    line: Line = replace(found_in.action, area=None, range=None, reach=None, most_targets=None)
    text = str(line).replace(_DC, "DC {dc}").replace(_BONUS, "+{attack}")
    return text, False if attack is None and save is None else found_in.is_whole


def _scaled(effect: str, higher: str, level: int) -> str:
    if more := re.search(r"increases by ([0-9]+)(d[0-9]+)(.{0,30})", higher):
        step = "up/2" if "two" in more[3] else "up"
        step = step if more[1] == "1" else f"{more[1]}*({step})"

        def count(found: re.Match[str]) -> str:
            by_tier = "tier" if found[1] == "1" else f"{found[1]}*tier"
            return f"{{{f'{found[1]}+{step}' if level else by_tier}}}"

        return re.sub(rf"\b([0-9]+)(?={more[2]}\b)", count, effect, count=1)
    if effect and re.search(r"one additional \w+ for each", higher):
        return f"{effect}, up to {{1+up}} targets"
    return effect


def _cost(time: str) -> str:
    time = time.lower()
    if "reaction" in time:
        moment = next((when for words, when in _TRIGGERS.items() if words in time), None)
        return f"reaction when {moment}" if moment else "reaction"
    slow = re.search(r"[0-9]+ (?:minute|hour)s?", time)
    return f"takes {slow[0]}" if slow else "bonus action" * ("bonus" in time)


def _range(text: str, *, is_aimed: bool) -> str:
    if feet := re.match(r"([0-9]+) (?:feet|ft)", text, re.I):
        return f"range {feet[1]}"
    if text.lower().startswith("touch"):
        return "reach 5"
    return "self" if text.lower().startswith("self") and not is_aimed else ""


def _duration(text: str) -> str:
    lasts = re.search(r"[0-9]+ (?:round|minute|hour)s?", text.lower())
    parts = "concentration" * ("concentration" in text.lower()), lasts and f"for {lasts[0]}"
    return ", ".join(part for part in parts if part)
