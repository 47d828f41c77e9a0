"""Making a sheet's numbers the printed ones.

A number that the rules give anyway is left to them, so that it follows new levels and new gear.
"""

import re

from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.sheet import bonus
from turnkeeper_rules.games.d20.stats import BY_NAME, PACT_SLOTS, SKILL
from turnkeeper_rules.games.d20.terms import ABILITIES, SKILLS

from .trial import Trial

_ROLLS = {
    "init": ("dex", ("initiative", "checks"), ("ability", "dex")),
    **{f"{ability} save": (ability, ("saves",), (ability,)) for ability in ABILITIES},
    **{skill: (a, ("checks",), ("ability", a, skill)) for skill, a in SKILLS.items()},
}
"""Each bonus, with its ability and the subjects and kinds of the modifiers that add to it."""
_OTHERS = ("max_hp", "ac", "speed", "darkvision", "spell dc", "spell attack")
_DEFENCE = re.compile(r"(resist|immun|vulnerab)\w* ?[-:] ?(.*)", re.I)


def settle(trial: Trial) -> None:
    printed = trial.printed
    if printed.casts and printed.casts != trial.stats.get("casts"):
        trial.update({"casts": printed.casts})
    for group in (("prof",), (*_OTHERS, *_ROLLS)):  # The second depends on the first.
        own = {name: _own(trial, name) for name in group if name in printed.numbers}
        trial.update({name: value for name, value in own.items() if value is not None})
    _settle_slots(trial)
    _settle_defences(trial)
    passive = 10 + sum(in_play(trial, "perception"))
    if printed.passive_perception not in (None, passive):
        printed.unread.append(
            f"passive Perception {printed.passive_perception} (the bot uses {passive})"
        )


def in_play(trial: Trial, name: str) -> tuple[int, int]:
    """Return a number as the sheet has it, and what is always added to that."""
    sheet = trial.creature.sheet
    if name in _ROLLS:
        ability, subjects, kinds = _ROLLS[name]
        return bonus(trial.table, sheet, name, ability), trial.added(*subjects, kinds=kinds)
    if name in ("ac", "speed"):
        return int(sheet.stats.get(name, 30)), trial.added("AC" if name == "ac" else name)
    if name == "max_hp":
        return sheet.max_hp, 0
    return numbers.of(sheet.stats).get(name.removeprefix("spell "), sheet.number(name) or 0), 0


def _own(trial: Trial, name: str) -> int | None:
    """Return what to give a stat so that it comes to the printed number, if anything."""
    printed, (base, added) = trial.printed.numbers[name], in_play(trial, name)
    if printed == base + added and (trial.has_class or name in _ROLLS):
        return None
    bounds = BY_NAME.get(name, SKILL)
    sign = "+" if bounds.lowest < 0 else ""
    trial.differs(name, f"{printed:{sign}}", f"{base + added:{sign}}")
    return min(bounds.highest, max(bounds.lowest, printed - added))


def _settle_slots(trial: Trial) -> None:
    """A level whose slots are not printed has those of the class."""
    printed = trial.printed
    shared, pact = (_by_level(trial.stats.get(stat, "")) for stat in ("slots", PACT_SLOTS))
    slots, of_pact = dict(printed.slots), dict(printed.pact_slots)
    if pact and not of_pact and slots and not shared:  # The official form has one box for both.
        slots, of_pact = {}, {max(slots): slots[max(slots)]}
    elif not of_pact:
        slots |= {n: shared.get(n, 0) for n in pact if slots.get(n) == shared.get(n, 0) + pact[n]}
    if missing := [str(level) for level in shared if level not in slots]:
        printed.doubts.append(
            f"No slots of level {'/'.join(missing)} are printed, so the class's were given."
        )
    for stat, own, derived in (("slots", shared | slots, shared), (PACT_SLOTS, of_pact, pact)):
        if own and _written(own) != _written(derived):
            trial.differs(stat, _written(own), _written(derived) or "none")
            trial.update({stat: _written(own)})


def _by_level(slots: int | str) -> dict[int, int]:
    return {level: int(n) for level, n in enumerate(str(slots).split("/"), 1) if n and int(n)}


def _written(slots: dict[int, int]) -> str:
    highest = max((level for level, count in slots.items() if count), default=0)
    return "/".join(str(slots.get(level, 0)) for level in range(1, highest + 1))


def _settle_defences(trial: Trial) -> None:
    for start, names in _DEFENCE.findall(trial.printed.defences)[:6]:
        stat = next(kind for kind in defences.KINDS if kind.startswith(start.lower()))
        (found, others), had = (
            defences.read(names),
            defences.read(str(trial.stats.get(stat, "")))[0],
        )
        trial.printed.unread += [f"{stat} {other}" for other in others]
        if more := [defence for defence in found if defence not in had]:
            trial.update({stat: defences.write((*had, *more))})
