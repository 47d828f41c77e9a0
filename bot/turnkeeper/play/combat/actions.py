"""Use cases: what creatures do, and what is done to them."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves.catalog import MOVE_AND_ATTACK
from turnkeeper.play.moves.move import scratch
from turnkeeper_rules.core.combat import actions, choices, conditions, deeds, saves, turns
from turnkeeper_rules.core.interface.values import UNARMED, Attack, Check, Heal
from turnkeeper_rules.core.map.positions import OutOfReach
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Fixable, Refused

from .acting import ActionOptions, begin, narrate, perform, take_part


def make_attack(
    context: PlayContext, target: str, attack: Attack, times: int, options: ActionOptions
) -> None:
    """Have the caller's creature, or each of a group, attack the target that was named."""
    context.require_gm_for(cost=attack.cost)
    group = groups.actors(context, options.as_)
    if context.rules.takes_group(group[0], attack):
        if times > 1:
            raise Refused("That is used once for all its targets. Send it without “times”.")
        _use_on_group(context, group[0], target, attack, options)
        return
    if attack.weapon is None:
        _ask_if_no_default_fits(context, group[0], target)
    foe = lookup.target(context, target)
    strike = deeds.Strike(begin(context, group, options, lenient=True), foe.id, attack, times)
    try:
        choices.play(context.table, strike)
    except OutOfReach as fault:
        if _could_approach(context.table, strike):
            raise Fixable(fault.why, MOVE_AND_ATTACK, move=True) from None
        raise


def act(context: PlayContext, what: str, cost: int | None, options: ActionOptions) -> None:
    context.require_gm_for(cost=cost)
    perform(context, options, actions.act, what, cost)


def check(context: PlayContext, check: Check, options: ActionOptions) -> None:
    """Roll a check for each of a group. One that the GM calls for costs no action."""
    table, group = context.table, groups.controlled(context, options.as_)
    is_called_for = context.is_gm and not all(
        turns.is_up(table, each) and (context.taken_over or not context.player_of(each))
        for each in group
    )
    choices.play(table, deeds.RollCheck(begin(context, group, options), check, is_called_for))


def done(context: PlayContext, as_: str | None, say: str | None = None) -> None:
    turns.begun_fight(context.table)
    if as_ is None and context.is_gm:
        end_turn(context, say)
    else:
        _end_turns(context, groups.actors(context, as_, with_hidden=True), say)


def end_turn(context: PlayContext, say: str | None = None) -> None:
    """End the turn of all whom the caller acts for by default. A second press does no more."""
    actors = lookup.whose_turn(context)
    if context.is_gm and not context.taken_over and (not actors or context.player_of(actors[0])):
        raise Refused(
            "No monster is up. To end a player's turn, name the character in “as” of /done, "
            "or move on with /encounter next."
        )
    _end_turns(context, actors or [lookup.actor(context, None)], say)


def heal(context: PlayContext, target: str, heal: Heal, options: ActionOptions) -> None:
    """Heal as a creature or, for a GM who names no healer, outright and at no cost."""
    context.require_gm_for(amount=heal.amount)
    context.table.accept_options("heal", **heal.extras)
    monster_up = any(not context.player_of(each) for each in turns.up(context.table))
    if context.is_gm and options.as_ is None and not (heal.means and monster_up):
        narrate(context, options.say)
        patients = deeds.ids(groups.targets(context, target))
        finished = lookup.whose_turn(context) if options.done and monster_up else []
        for monster in finished:
            turns.require_no_question(context.table, monster)
        choices.play(context.table, deeds.Treat(None, patients, heal, deeds.ids(finished)))
        return
    healers = groups.actors(context, options.as_)
    if attack := context.rules.heals_an_area(healers[0], heal):
        _use_on_group(context, healers[0], target, attack, options)
    else:
        patients = deeds.ids(groups.targets(context, target))
        choices.play(context.table, deeds.Treat(begin(context, healers, options), patients, heal))


def damage(
    context: PlayContext,
    target: str,
    amount: str,
    say: str | None,
    save: str | None = None,
    half: bool = False,
) -> None:
    context.require_gm("deal damage outright")
    victims = groups.targets(context, target)
    if dead := next((each for each in victims if each.has(conditions.DEAD)), None):
        raise Refused(f"{dead.name} is already dead. Name another target.")
    narrate(context, say)
    check = None if save is None else saves.read(save)
    choices.play(context.table, deeds.Hurt(deeds.ids(victims), amount, check, half))


def answer_question(context: PlayContext, creature_id: str, answer: str, number: int = 0) -> None:
    question = choices.open_questions(context.table).get(number)
    if question is None or question.asked.id != creature_id:
        raise Refused("That has already been answered, or is no longer a choice.")
    asked = lookup.by_id(context, creature_id)
    if not context.controls(asked):
        raise Refused(f"That is for {asked.name}'s player or the GM to answer.")
    if context.table.has_joined(asked):
        take_part(context)
    choices.answer(context.table, number, answer)


def _use_on_group(
    context: PlayContext, user: AnyCreature, target: str, attack: Attack, options: ActionOptions
) -> None:
    """Use an action on the group that was named or, if it has an area, at the place that was."""
    area = context.rules.area(user, attack)
    if area is None and context.rules.takes_square(user, attack):
        area = Area("radius", 0)
    aim = area and groups.aim(context, target, area)
    targets = [] if aim else groups.targets(context, target)
    actors = begin(context, groups.actors(context, options.as_), options)
    choices.play(context.table, deeds.UseOn(actors, deeds.ids(targets), replace(attack, aim=aim)))


def _ask_if_no_default_fits(context: PlayContext, attacker: AnyCreature, target: str) -> None:
    """A default spends nothing and has one target, so offer what may have been meant."""
    rules = context.rules
    if (default := rules.default_weapon(attacker)) is None:
        return
    weapons = rules.weapons(attacker)
    for_groups = [each for each in weapons if rules.takes_group(attacker, Attack(weapon=each))]
    if for_groups and groups.is_group(context, target):
        question = f"{attacker.name}'s {default} has one target. Name an action in “weapon”."
        raise Fixable.by_any(question, "weapon", for_groups)
    if weapons and default == UNARMED:
        question = f"Each of {attacker.name}'s actions uses something up. Name one in “weapon”."
        raise Fixable.by_any(question, "weapon", [UNARMED, *weapons])


def _could_approach(table: AnyTable, strike: deeds.Strike) -> bool:
    try:
        replace(strike, attack=replace(strike.attack, approach=True), times=1).play(scratch(table))
    except Refused:
        return False
    return True


def _end_turns(context: PlayContext, group: Sequence[AnyCreature], say: str | None) -> None:
    turns.require_no_question(context.table, group[0])
    choices.play(context.table, deeds.EndTurns(begin(context, group, ActionOptions(say=say))))
