"""Which of its spells a caster means, and at what level."""

import re

from turnkeeper_rules.core.parsing.names import fold, matches, pick
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.compendium import entries, numbers
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Fixable, Refused

from . import library
from .steps.beings import Become, Summon

_WITH_CHOICE = re.compile(r"(.+) \(([^()]+)\)")
"""Such as `Polymorph (Brown Bear)`."""


def castable(creature: D20Creature) -> list[str]:
    """List the actions that are spells, whether from an entry or written on the sheet."""
    return [name for name, action in library.actions(creature).items() if action.level is not None]


def meant(table: D20Table, caster: D20Creature, typed: str, level: int | None) -> str:
    """Return the name of the action that casts a spell. Without a level, a ritual is one."""
    found = _WITH_CHOICE.fullmatch(typed.strip())
    if not found or matches(typed, castable(caster)):
        name = _way(caster, typed)
        return name + _how(table, caster, name, level)
    name = _way(caster, found[1])
    if not library.actions(caster)[name].has(Summon, Become):
        raise Refused(f"{name} has no choice such as {quote(found[2])}. Leave out the brackets.")
    return f"{name} ({found[2]}){_how(table, caster, name, level)}"


def _how(table: D20Table, caster: D20Creature, name: str, level: int | None) -> str:
    """Return what follows a spell's name to say how it is paid for, or refuse."""
    own = library.of(caster)
    source, lowest = own.sources.get(name), own.actions[name].level or 0
    if level is None and own.get(name + library.RITUAL) and not table.in_combat(caster):
        return library.RITUAL
    if source is None or not source.takes_slot:
        if level not in (None, lowest):
            raise Refused(f"{name} takes no slot of {caster.name}'s. Send it without “level”.")
        return ""
    if level is not None and level < lowest:
        raise Refused(f"{name} is of level {lowest}, so it needs a slot of that level or higher.")
    if level in (None, lowest) and library.needs_no_slot(caster, own.actions[name]):
        return ""
    slots = library.slots_left(caster)
    if not slots:
        raise Refused(f"{caster.name} has no spell slots. Give some with a stat like slots 4/3/2.")
    if level is None and not open_levels(caster, name):
        raise Refused(f"{caster.name} has no slot of level {lowest} or higher left, for {name}.")
    if level is not None and not slots.get(level):
        raise Refused(f"{caster.name} has no slot of level {level} left.")
    return "" if level is None else f" (level {level})"


def open_levels(caster: D20Creature, name: str) -> list[int]:
    """List the levels of the slots that a spell could be cast with now."""
    source = library.of(caster).sources[name]
    lowest, slots = source.level or 0, library.slots_left(caster) if source.takes_slot else {}
    is_free = source.takes_slot and library.needs_no_slot(caster, library.actions(caster)[name])
    levels = {level for level, left in slots.items() if left and level >= lowest}
    return sorted(levels | {lowest} if is_free else levels)


def scales(caster: D20Creature, name: str) -> bool:
    return numbers.scales_with_slot(library.of(caster).sources[name].entry.does[name])


def _way(caster: D20Creature, typed: str) -> str:
    names = castable(caster)
    if exact := next((name for name in names if fold(name) == fold(typed)), None):
        return exact
    listed = {spell.entry.name: spell for spell in library.spells(caster)}
    entry = entries.find("spell", typed, caster.sheet.edition)
    found = [entry.name] if entry else matches(typed, listed)
    if len(found) != 1:
        if matches(typed, names) or found:
            return pick(typed, names, f"spell of {caster.name}'s")
        others = entries.every("spell", caster.sheet.edition).keys() - listed
        found = [pick(typed, (*listed, *names, *others), "spell")]
    if (spell := listed.get(found[0])) is None:
        raise Refused(f"{caster.name} does not know {found[0]}. Add it with /spell add.")
    if not spell.is_prepared:
        raise Refused(f"{caster.name} has not prepared {found[0]}. See /spell prepare.")
    ways = [name for name in spell.entry.does if name in names]
    if len(ways) > 1:
        raise Fixable.by_any(f"{found[0]} can be cast in {len(ways)} ways.", "spell", ways)
    return pick(next(iter(ways), typed), names, f"spell of {caster.name}'s")
