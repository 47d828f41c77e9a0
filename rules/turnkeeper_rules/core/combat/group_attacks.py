"""Several attacks from one order, which a question interrupts and its answer resumes.

While the question is open, the rest of the order is stored on the creature that is asked. Answer
through this module, and not with `Ruleset.answer`, for the rest to follow.
"""

from collections import Counter
from contextlib import suppress
from typing import Any, Literal

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature, GroupAttack
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from . import actions, attacks, automatic, turns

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
    _carry_out(table, order, target)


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
    with suppress(Refused):
        _carry_on(table, order)
    table.controller = answerer


def _carry_out(table: AnyTable, order: GroupAttack, target: AnyCreature) -> None:
    """Attack until the order is finished, or store the rest of it if a question opens."""
    made, how = Counter({order.attackers[0]: order.made}), _attack_of(order)
    # Outside a fight, a question about someone else may be open already.
    was_open = table.rules.question(table) is not None

    def strike(attacker: AnyCreature) -> None:
        left = order.times - made[attacker.id]
        try:
            with table.attempt():
                made[attacker.id] += attacks.attack_repeatedly(table, attacker, target, how, left)
        except Refused:
            if not made[attacker.id]:
                raise

    present = [table.creatures[id] for id in order.attackers if id in table.creatures]
    finished = actions.one_by_one(table, present, strike, target=target)
    if finished and not was_open and table.rules.question(table):
        last = finished[-1].id
        rest = order.attackers[order.attackers.index(last) + 1 :]
        if made[last] < order.times:
            finished.pop()
            _store(table, replace(order, attackers=(last, *rest), made=made[last]))
        elif rest:
            _store(table, replace(order, attackers=rest, made=0))
    if order.done:
        turns.end_turns(table, finished)


def _carry_on(table: AnyTable, order: GroupAttack) -> None:
    first, target = table.creatures.get(order.attackers[0]), table.creatures.get(order.target or "")
    if order.by == "orders":
        if first and turns.is_up(table, first):
            follow_orders(table, first, order.target, _attack_of(order))
    # Only one who is standing is asked a question, so the attack that asked it dropped them.
    elif target and not table.rules.is_down(target):
        _carry_out(table, order, target)
    elif first and order.made and order.done:
        turns.end_turns(table, [first])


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
