"""The actions that a person can pick, and whom each is meant for."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.core.effects import borne, modifiers
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import Effect
from turnkeeper_rules.games.d20.effects.vocabulary import is_harmless
from turnkeeper_rules.games.d20.gear import stock
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CONDITIONS

from . import choosing, library
from .model import Action, Give


def common(table: D20Table, creature: D20Creature) -> dict[str, Action]:
    """Return the actions that a creature has without their being on its sheet."""
    if is_old_school(table):
        return {}
    own = library.actions(creature)
    others = {
        **stock.consumables(creature),
        **library.of(creature).standard,
        **library.off_hand(creature),
    }
    return {name: action for name, action in others.items() if name not in own}


def names(table: D20Table, creature: D20Creature) -> list[str]:
    """List every action: features, attacks, what is not chosen, and spells last."""
    own = library.actions(creature)
    ranked = sorted(own, key=lambda name: (not own[name].is_chosen, own[name].bonus is not None))
    spells = [name for name in ranked if library.of(creature).spell(name)]
    ranked = [name for name in ranked if name not in spells]
    return [*ranked, *library.noted(creature), *common(table, creature), *spells]


def is_for_foes(action: Action) -> bool:
    """Check for an action that harms, or that gives only what nobody would want."""
    if action.side or action.harms:
        return action.side != "allies"
    return bool(action.steps) and all(isinstance(s, Give) and _hinders(s) for s in action.steps)


def implied_targets(
    table: D20Table, user: D20Creature, attack: Attack
) -> Sequence[D20Creature] | None:
    action = choosing.chosen(user, attack.weapon).action
    if action.area and action.area.shape == "emanation" and positions.is_on_map(table, user):
        return []
    return [user] if action.on_self or not is_for_foes(action) else None


def _hinders(gift: Give) -> bool:
    if gift.condition in CONDITIONS and gift.condition != "invisible":
        return True
    effect = gift.effect or Effect()
    telling = [text for text in effect.modifiers if not is_harmless(modifiers.read(text).to)]
    # A help that has a price, as recklessness does, is still a help.
    only_hinders = all(borne.hinders(Effect(modifiers=(text,))) for text in telling)
    return borne.hinders(replace(effect, modifiers=tuple(telling) if only_hinders else ()))
