"""Use cases: giving and removing conditions by hand."""

from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import choices, conditions, deeds, fights, saves
from turnkeeper_rules.core.effects import borne, effect_text
from turnkeeper_rules.core.model.state import AnyCreature, Condition


def add(
    context: PlayContext,
    target: str,
    name: str,
    rounds: int | None,
    effect: str | None = None,
    save: str | None = None,
) -> None:
    table, bearers, name = context.table, _bearers(context, target), conditions.name_of(name)
    does = effect_text.read(context.rules, name, effect)
    if does and does.healing:
        context.require_gm("give a condition that heals")
    check = None if save is None else saves.read(save)
    lacking = [each for each in bearers if Condition(name, rounds, does) not in each.conditions]
    for bearer in lacking or bearers:
        if bearer.has(name):
            _require_may_lift(context, bearer, name)  # Giving it again sets when it ends.
    ids = deeds.ids(lacking or bearers)
    choices.play(table, deeds.GiveCondition(ids, name, rounds, does, effect is None, check))


def remove(context: PlayContext, target: str, name: str) -> None:
    """Remove a condition from whichever of the targets have it."""
    bearers = _bearers(context, target, with_dead=True)
    borne = dict.fromkeys(each.name for bearer in bearers for each in bearer.conditions)
    name = conditions.choose(
        name, borne, f"condition on {bearers[0].name if len(bearers) == 1 else 'them'}"
    )
    for bearer in (each for each in bearers if each.has(name)):
        _require_may_lift(context, bearer, name)
        conditions.remove(context.table, bearer, name)


def flee_or_surrender(context: PlayContext, creature_id: str, *, flees: bool) -> None:
    context.require_gm("say whether it flees or surrenders")
    fights.flee_or_surrender(context.table, lookup.by_id(context, creature_id), flees=flees)


def _bearers(context: PlayContext, target: str, *, with_dead: bool = False) -> list[AnyCreature]:
    bearers = groups.targets(context, target, with_dead=with_dead)
    if not all(map(context.owns, bearers)):
        context.require_gm("change the conditions of others")
    return bearers


def _require_may_lift(context: PlayContext, bearer: AnyCreature, name: str) -> None:
    hinders = any(
        e.name == name and e.effect and borne.hinders(e.effect) for e in bearer.conditions
    )
    is_a_rule = name in (*context.rules.conditions, conditions.SURRENDERED)
    if hinders or is_a_rule or context.rules.is_down(bearer):
        context.require_gm(f"lift the condition {name}")
