"""Use case: `/use`, for an action, a feature or an item."""

from turnkeeper.play.engine import groups
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import choices, deeds, turns
from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold, matches, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.refusal import Fixable, Refused

from . import actions, items
from .acting import ActionOptions, begin


def names(table: AnyTable, user: AnyCreature) -> list[str]:
    """List a creature's actions, and then those of its items that have no action of their name."""
    found = {fold(name): name for name in table.rules.usable(table, user)}
    taken = {*map(singular, found)}
    for item in user.items:
        if singular(item.name) not in taken:
            found.setdefault(fold(item.name), item.name)
    return [*found.values()]


def use(
    context: PlayContext,
    typed: str,
    target: str | None,
    amount: int | None,
    extras: Extras,
    options: ActionOptions,
) -> None:
    table = context.table
    table.accept_options("use", **extras)
    group = groups.actors(context, options.as_)
    user, usable = group[0], context.rules.usable(table, group[0])
    typed, choice = _without_choice(typed, names(table, user))
    name = _meant(table, user, typed) if usable else typed
    attack = Attack(weapon=name + choice, amount=amount, extras=extras)
    if name not in usable:
        if target is not None:
            raise Refused("An item takes no “target”. Send it without one, or use /item give.")
        items.handle(context, verbs.use, name, amount, options)
    else:
        use_action(context, group, target, attack, options)


def _without_choice(typed: str, known: list[str]) -> tuple[str, str]:
    """Split `Wild Shape (Wolf)`, unless the brackets are part of a name."""
    name, bracket, rest = typed.strip().partition(" (")
    is_choice = rest.endswith(")") and fold(name) in map(fold, known) and not matches(typed, known)
    return (name, bracket + rest) if is_choice else (typed, "")


def _meant(table: AnyTable, user: AnyCreature, typed: str) -> str:
    """Return an action's name, or else that of an item that has no action."""
    gear, known = table.rules.require_gear(), names(table, user)
    if not matches(typed, known) and (action := gear.action_of(table, user, typed)):
        return action
    name = pick(typed, known, f"action or item of {user.name}'s")
    is_action = name in table.rules.usable(table, user)
    return name if is_action else gear.action_of(table, user, name) or name


def use_action(
    context: PlayContext,
    group: list[AnyCreature],
    target: str | None,
    attack: Attack,
    options: ActionOptions,
) -> None:
    if target is not None:
        actions.make_attack(context, target, attack, 1, options)
    else:
        _use_on_nobody(context, group, attack, options)


def _use_on_nobody(
    context: PlayContext, group: list[AnyCreature], attack: Attack, options: ActionOptions
) -> None:
    table = context.table
    if context.rules.implied_targets(table, group[0], attack) is None:
        advice = f"{attack.weapon} needs a target. Name one in “target”."
        foes = [foe.name for foe in turns.foes_standing(table, group[0])]
        # Which allies an area would catch is not for a button to decide.
        is_plain = foes and not context.rules.area(group[0], attack)
        raise Fixable.by_any(advice, "target", foes) if is_plain else Refused(advice)
    choices.play(table, deeds.UseOn(begin(context, group, options), None, attack))
