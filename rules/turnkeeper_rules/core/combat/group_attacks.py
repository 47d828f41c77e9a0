"""Several attacks from one order, which a question interrupts and its answer resumes.

While the question is open, the rest of the order is stored on the creature that is asked. Answer
through this module, and not with `Ruleset.answer`, for the rest to follow.
"""

from contextlib import suppress
from typing import Any, Literal

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature, GroupAttack
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from . import attacks, automatic, conditions, turns
from .actions import HeldBack

_CONTROLLERS = {"player": Controller.PLAYER, "gm": Controller.GM, "orders": Controller.ORDERS}


def attack(
    table: AnyTable,
    group: list[AnyCreature],
    target: AnyCreature,
    how: Attack,
    times: int = 1,
    *,
    done: bool = False,
) -> None:
    """Have each of a group attack until the target drops. Refuse only if none of them can."""
    by: Literal["gm", "player"] = "gm" if table.controller is Controller.GM else "player"
    order = GroupAttack(
        attackers=tuple(each.id for each in group),
        target=target.id,
        times=times,
        done=done,
        by=by,
        **_stored(how),
    )
    refusals = _carry_out(table, order, resumed=False)
    if len(refusals) == len(group):
        raise refusals[0]


def follow_orders(table: AnyTable, creature: AnyCreature, foe_id: str | None, how: Attack) -> None:
    """Play and end a creature's turn. Raises `Refused` as `automatic.take_turn` does."""
    automatic.take_turn(table, creature, foe_id, how)
    if table.rules.question(table) and turns.actions_left(table, creature):
        made = turns.begun_fight(table).spent[creature.id]
        rest = GroupAttack(
            attackers=(creature.id,), target=foe_id, made=made, by="orders", **_stored(how)
        )
        _store(table, rest)
    else:
        turns.end_turn(table, creature, declared=False)


def answer(table: AnyTable, given: str) -> None:
    """Answer the open question, and carry on with the attacks that it interrupted."""
    question = table.rules.question(table)
    table.rules.answer(table, given)
    if question:
        resume(table, question.asked.id)


def answer_all_by_default(table: AnyTable) -> None:
    """Give the default answer to the open question, and to each that the attacks after it open."""
    while question := table.rules.question(table):
        answer(table, question.default)


def resume(table: AnyTable, asked_id: str) -> None:
    """Make the attacks that waited on a creature's answer, as whoever ordered them."""
    asked = table.creatures.get(asked_id)
    if asked is None or asked.waiting_attacks is None:
        return
    if (question := table.rules.question(table)) and question.asked.id == asked_id:
        return
    order, answerer = asked.waiting_attacks, table.controller
    table.put(replace(asked, waiting_attacks=None))
    table.controller = _CONTROLLERS[order.by]
    if order.by != "orders":
        _carry_out(table, order, resumed=True)
    elif (creature := table.creatures.get(order.attackers[0])) and turns.is_up(table, creature):
        with suppress(Refused):
            follow_orders(table, creature, order.target, _attack_of(order))
    table.controller = answerer


def _carry_out(table: AnyTable, order: GroupAttack, *, resumed: bool) -> list[Refused]:
    """Attack until the order is finished or a question opens. Return why any could not attack."""
    refusals: list[Refused] = []
    finished = list(order.attackers[:1]) if order.made else []
    # Outside a fight, a question about someone else may be open already.
    was_open = table.rules.question(table) is not None
    before = table.creatures.get(order.target or "")
    # Only one who is standing is asked a question, so the attack that asked it dropped them.
    is_over = before is None or (resumed and table.rules.is_down(before))
    for index, id in enumerate(() if is_over else order.attackers):
        attacker, target = table.creatures.get(id), table.creatures.get(order.target or "")
        if not (target and before) or (finished and conditions.has_dropped(table, before)):
            break
        if attacker is None:
            continue
        made = 0 if index else order.made
        try:
            with table.attempt():
                how, times = _attack_of(order), order.times - made
                made += attacks.attack_repeatedly(table, attacker, target, how, times)
        except Refused as refusal:
            if not made:
                refusals.append(refusal)
                table.record(HeldBack.of(table, attacker, refusal))
            continue
        finished += [] if id in finished else [id]
        if not was_open and table.rules.question(table):
            if made < order.times:
                finished.remove(id)
                _store(table, replace(order, attackers=order.attackers[index:], made=made))
            elif rest := order.attackers[index + 1 :]:
                _store(table, replace(order, attackers=rest, made=0))
            break
    for creature in turns.up(table) if order.done else ():
        if creature.id in finished:
            turns.end_turn(table, creature)
    return refusals


def _store(table: AnyTable, rest: GroupAttack) -> None:
    question = table.rules.question(table)
    assert question is not None, "only a question interrupts an order"
    table.put(replace(table.creatures[question.asked.id], waiting_attacks=rest))


def _stored(how: Attack) -> dict[str, Any]:
    """Return the fields that an order keeps. It has one target, and so no aim."""
    return {name: value for name, value in vars(how).items() if name != "aim"}


def _attack_of(order: GroupAttack) -> Attack:
    return Attack(
        weapon=order.weapon,
        modifier=order.modifier,
        cost=order.cost,
        distance=order.distance,
        approach=order.approach,
        extras=order.extras,
    )
