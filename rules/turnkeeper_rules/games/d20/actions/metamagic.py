"""Readying a change for the spell that is about to be cast."""

from collections.abc import Iterator

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import changing, library, uses, using
from .library import Named
from .steps.spell_changes import ChangeSpells, Kind

_SURE_GAINS: tuple[Kind, ...] = ("fullest damage", "heightened", "quickened", "rerolls N dice")
"""What tactics ready for a spell that harms, the best first."""


def options(caster: D20Creature) -> dict[str, ChangeSpells]:
    """Return the change that each action readies, by that action's name."""
    actions = library.actions(caster).items()
    return {name: change for name, action in actions for change in changing.readied_by(action)}


def ready(table: D20Table, caster: D20Creature, typed: str, spell: str) -> None:
    """Ready each of a list of changes, or refuse one that the spell would not take."""
    if not (own := options(caster)):
        raise Refused(f"{caster.name} has no metamagic. Send it without that.")
    for part in typed.split(","):
        name = pick(part.strip(), own, f"metamagic of {caster.name}'s")
        _use(table, table.current(caster), name)
        by = library.find(table.current(caster), spell).action.shaping.by
        if not any(
            own[name] == c and n in by for n, c in library.of(table.current(caster)).changes
        ):
            raise Refused(
                f"{name} does nothing for {spell}, or cannot join other metamagic on that spell."
            )


def volunteer(table: D20Table, caster: D20Creature, spell: Named, *, is_quick: bool) -> None:
    """Ready the best change that a caster can pay for. `is_quick` allows a bonus action."""
    source = library.of(caster).spell(spell.name)
    if not (source and spell.action.level and spell.action.harms) or spell.action.shaping.by:
        return
    for name, change in _best_first(caster):
        changed = changing.changed(spell.action, source.entry, [(name, change)])
        hurts = changed.shaping.backlash and changed.shaping.backlash[1] in caster.sheet.used
        is_unfit = changed == spell.action or (change.has("quickened") and not is_quick)
        if not (is_unfit or hurts) and uses.is_ready(caster, Named(spell.name, changed)):
            _use(table, caster, name)
            return


def _best_first(caster: D20Creature) -> Iterator[tuple[str, ChangeSpells]]:
    own = options(caster).items()
    return ((name, change) for kind in _SURE_GAINS for name, change in own if change.has(kind))


def _use(table: D20Table, caster: D20Creature, name: str) -> None:
    using.perform(table, caster, library.find(caster, name), [caster], Attack())
