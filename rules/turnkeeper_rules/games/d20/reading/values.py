"""Reading the value of one stat, as a stat block or a spreadsheet's cell gives it."""

import re
from collections.abc import Callable

from turnkeeper_rules.core.interface.cells import is_placeholder
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.sheet import NONE
from turnkeeper_rules.games.d20.stats import (
    BY_NAME,
    CLASS,
    OF_CHARACTERS,
    PACT_SLOTS,
    SKILL,
    bonus_stat,
    is_skill,
    require_kept,
)
from turnkeeper_rules.games.d20.terms import ABILITIES, ANY_ABILITY, SIZES

from . import characters
from .draft import Draft

SAVES = re.compile(rf"(?:[\s,]*\b({ANY_ABILITY})(?: save)?:? ?([-+] ?[0-9]{{1,2}})\b)", re.I)
SKILLS = re.compile(r"(?:[ ,]*\b([a-z][a-z' -]{1,30}?):? ?([-+][0-9]{1,2})\b)", re.I)

UNARMORED = 19
"""A descending AC and its ascending twin add up to this. So do a THAC0 and its attack bonus."""

_Reader = Callable[[Draft, Stat, str], str | None]

_WHOLE = rf"[-+]?[0-9]{{1,9}}(?![0-9]|[./][0-9]|{DICE})"
_DICE = rf"{DICE}(?: ?[-+] ?[0-9]+(?![0-9]*d))?"
_FEET = r" ?(?:ft\b\.?|feet|['’′])"
_DISTANCE = (
    r"(?P<number>[0-9]{1,9}(?:[.,]5(?= ?m\b))?)"
    rf"(?:(?P<metres> ?m\b)|(?P<squares> ?(?:squares|sq\b\.?))|{_FEET})?"
)
_OTHER_FORMS = re.compile(r"\([^()]*\bform\b[^()]*\)")
_FRACTIONS = {".125": "1/8", ".25": "1/4", ".5": "1/2", "⅛": "1/8", "¼": "1/4", "½": "1/2"}
_CHALLENGE = re.compile(
    r"(1/[248]|0?\.(?:125|25|5)|[⅛¼½]|30|[12]?[0-9])(?:\.0)?(?![0-9]|[./][0-9])"
    r"(?: ?\([^()]*\bXP\b[^()]*\))?",
    re.I,
)
FLIES = rf"fly(?:ing)?(?: speed)?:? ([0-9]{{1,9}})(?:{_FEET})?(?: ?ft)?"
BEST_SPEED = "One who flies, or cannot walk, was given its best speed"
AS_WRITTEN = ("hd", "move", "thac0", "to hit", "attack", "damage", "damage type")
"""What these come to depends on other stats, so `old_school.complete` reads them."""


def read(draft: Draft, stat: Stat, text: str) -> str | None:
    """Read a value from the start of a text. Return the rest of it, or None if there is none."""
    bare = text.strip(" ,;.\n")
    if fold(bare) == NONE and (stat.name == "attack" or stat.name not in AS_WRITTEN):
        if stat.name == "hp":
            require_kept({"hp": NONE})
        draft.put(stat.name, NONE)
        return ""
    if fold(bare) == NONE and stat.name == "move":
        bare = text = "0"
    if is_placeholder(bare):
        return ""
    if stat.name in AS_WRITTEN:
        line, _, rest = text.partition("\n")
        draft.put(stat.name, line.strip(" ,;"))
        return f"\n{rest}"
    return _READERS.get(stat.name, _number)(draft, stat, text)


def put_skill(draft: Draft, name: str, bonus: str) -> None:
    name = clean(fold(name), "skill's name", 50)
    stat = bonus_stat(name) if is_skill(name) else BY_NAME.get(name, SKILL)
    draft.put(stat.name, NONE if fold(bonus) == NONE else stat.read(bonus))


def _number(draft: Draft, stat: Stat, text: str) -> str | None:
    if found := re.match(_WHOLE, text):
        draft.put(stat.name, stat.read(found[0]))
    return found and text[found.end() :]


def _hit_points(draft: Draft, stat: Stat, text: str) -> str | None:
    """Read `22`, `22 (4d8+4)`, `12/30`, `4d8+4` or `HD 2+1`."""
    if found := re.match(r"hd:? ?(.+)|(.+) ?hd$", text, re.I):
        return read(draft, BY_NAME["hd"], found[1] or found[2].strip())
    if found := re.match(r"([0-9]{1,9}) ?/ ?([0-9]{1,9})\b", text):
        draft.put("hp", stat.read(found[1]))
        draft.put("max_hp", BY_NAME["max_hp"].read(found[2]))
    elif found := re.match(rf"{_DICE} ?\(([0-9]{{1,9}})(?: ?hp)?\)", text, re.I):
        draft.put("hp", stat.read(found[1]))
        return text
    elif found := re.match(_DICE, text, re.I):
        draft.put("hp", str(Formula.read(found[0])))
    elif found := re.match(rf"({_WHOLE})(?: ?hp\b)?", text, re.I):
        draft.put("hp", stat.read(found[1]))
    return found and text[found.end() :]


def _armor_class(draft: Draft, stat: Stat, text: str) -> str | None:
    """Of a descending and an ascending AC, as in `7 [12]`, the ascending is the higher."""
    if found := re.match(
        r"(-?[0-9]{1,2}) ?[\[/] ?(-?[0-9]{1,2})\b\]?|(-?[0-9]) ?\(([12][0-9])\)", text
    ):
        draft.put("ac", stat.read(str(max(int(each) for each in found.groups() if each))))
    elif found := re.match(r"(-?[0-9]{1,2}) \(?(ascending|descending)\b\)?", text, re.I):
        draft.has_ascending_ac, ac = found[2].lower() == "ascending", int(found[1])
        draft.put("ac", stat.read(str(ac if draft.has_ascending_ac else UNARMORED - ac)))
    elif found := re.match(r"(?:0|-[0-9])\b", text):
        draft.put("ac", int(found[0]))  # `old_school.complete` converts it, or refuses.
    else:
        return _number(draft, stat, text)
    return text[found.end() :]


def _score(draft: Draft, stat: Stat, text: str) -> str | None:
    """Read `8`, `8 (-1)`, or `8 -1 +2` with its modifier and its save."""
    if (rest := _number(draft, stat, text)) is None:
        return None
    found = re.match(
        r"\s*\(\s*[-+]?[0-9]{1,2}\s*\)|\s+([-+][0-9]{1,2})(?:\s+([-+]?[0-9]{1,2}))?\b", rest
    )
    if found and found[2] and int(found[2]) != int(found[1]):
        _number(draft, BY_NAME[f"{stat.name} save"], found[2])
    return rest[found.end() :] if found else rest


def _initiative(draft: Draft, stat: Stat, text: str) -> str | None:
    """The brackets of `+2 (12)` hold the total for those who do not roll."""
    rest = _number(draft, stat, text)
    return rest and re.sub(r"^ ?\([0-9]+\)", "", rest)


def _speed(draft: Draft, stat: Stat, text: str) -> str | None:
    """Read the better of walking and flying or, for one who does neither, the best other speed."""
    if re.match(rf"[0-9]+(?:{_FEET})? ?\([0-9]+(?:{_FEET})?\)", text):
        return read(draft, BY_NAME["move"], text)
    walks = re.match(rf"(?:walk(?:ing)?:? )?{_DISTANCE}", text, re.I)
    line = text.partition("\n")[0]
    flies = re.search(rf"\bfly(?:ing)?:? {_DISTANCE}", _OTHER_FORMS.sub("", line), re.I)
    speeds = [_feet(draft, each) for each in (walks, flies) if each]
    if not any(speeds):
        others = re.finditer(rf"\b(?:fly|swim|burrow|climb)(?:ing)?:? {_DISTANCE}", text, re.I)
        speeds += [_feet(draft, each) for each in others]
    if not speeds:
        return None
    draft.put("speed", stat.read(str(max(speeds))))
    if not walks or max(speeds) > speeds[0]:
        draft.assume(BEST_SPEED)
    return text[walks.end() :] if walks else text


def _feet(draft: Draft, distance: re.Match[str]) -> int:
    number = float(distance["number"].replace(",", "."))
    if distance["metres"]:
        draft.assume("A speed in metres was read at 5 ft for each 1.5 m")
        return round(number / 1.5) * SQUARE_FEET
    return int(number) * (SQUARE_FEET if distance["squares"] else 1)


def _size(draft: Draft, stat: Stat, text: str) -> str | None:
    found = re.match(rf"({'|'.join(SIZES)})\b|([tsmlhg])$", text, re.I)
    if found:
        draft.put("size", next(each for each in SIZES if each.startswith(found[0].lower())))
    return found and text[found.end() :]


def _choice(draft: Draft, stat: Stat, text: str) -> str | None:
    found = re.match(r"[a-z]+", text, re.I)
    if found is None or (choice := stat.choices.get(found[0].lower())) is None:
        return None
    draft.put(stat.name, choice)
    return text[found.end() :]


def _type(draft: Draft, stat: Stat, text: str) -> str | None:
    swarm = re.match(r"swarm of \w+ (\w+?)s?\b", text, re.I)
    return _choice(draft, stat, swarm[1] + text[swarm.end() :] if swarm else text)


def _slots(draft: Draft, stat: Stat, text: str) -> str | None:
    if found := re.match(r"[0-9]{1,2}(?: ?/ ?[0-9]{1,2}){0,8}(?![0-9/])", text):
        draft.put(stat.name, found[0].replace(" ", ""))
    return found and text[found.end() :]


def _challenge(draft: Draft, stat: Stat, text: str) -> str | None:
    """The XP and the proficiency bonus in brackets follow from the rating."""
    if found := _CHALLENGE.match(text):
        draft.stats.setdefault(stat.name, _FRACTIONS.get(found[1].lstrip("0"), found[1]))
    return found and text[found.end() :]


def _class(draft: Draft, stat: Stat, text: str) -> str | None:
    if found := re.match(r"[^,;\n]+(?:, ?[a-z]+ [0-9]{1,2}(?=,|$))*", text):
        characters.read(draft, stat, found[0])
    return found and text[found.end() :]


def _save(draft: Draft, stat: Stat, text: str) -> str | None:
    """Of five saves, as in `D12 W13 P14 B15 S16`, a sheet keeps one."""
    five = re.match(r"(?:[a-z]? ?[0-9]{1,2}[ ,/]+){4}[a-z]? ?[0-9]{1,2}\b", text, re.I)
    if five is None:
        return _number(draft, stat, text)
    draft.assume("Of five saves, the middle one is used")
    draft.put("save", stat.read(sorted(re.findall("[0-9]+", five[0]), key=int)[2]))
    return text


def _saving_throws(draft: Draft, stat: Stat, text: str) -> str | None:
    if not SAVES.match(text):
        return _save(draft, BY_NAME["save"], text)
    while found := SAVES.match(text):
        _number(draft, BY_NAME[f"{found[1][:3].lower()} save"], found[2].replace(" ", ""))
        text = text[found.end() :]
    return text


def _skills(draft: Draft, stat: Stat, text: str) -> str | None:
    while found := SKILLS.match(text):
        put_skill(draft, found[1], found[2])
        text = text[found.end() :]
    return text


def _defences(draft: Draft, stat: Stat, text: str) -> str | None:
    """A line that ends in a comma, or is followed by one in lower case, has been wrapped."""
    listed, *rest = re.split(
        r"(?<![,;])\n(?![a-z]|Nonmagical|Attacks|Silvered|Adamantine)", text, maxsplit=1
    )
    known, others = defences.read(" ".join(listed.split()).strip(" ,;"))
    if known:
        earlier = defences.read(str(draft.stats.get(stat.name, "")))[0]
        draft.stats[stat.name] = defences.write(dict.fromkeys((*earlier, *known)))
    return "\n".join(("; ".join(others), *rest)) if known else None


_READERS: dict[str, _Reader] = {
    "hp": _hit_points,
    "ac": _armor_class,
    "init": _initiative,
    "speed": _speed,
    "size": _size,
    CLASS: _class,
    "casts": _choice,
    "type": _type,
    **dict.fromkeys(OF_CHARACTERS, characters.read),
    **dict.fromkeys(("slots", PACT_SLOTS), _slots),
    "cr": _challenge,
    "save": _save,
    "saving throws": _saving_throws,
    "skills": _skills,
    "condition immunities": _defences,
    **dict.fromkeys(ABILITIES, _score),
    **dict.fromkeys(defences.KINDS, _defences),
}
