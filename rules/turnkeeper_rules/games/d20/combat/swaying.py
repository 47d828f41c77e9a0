"""Reactions that add to an attack roll or a check once it is rolled, or that take from it."""

from collections.abc import Callable
from dataclasses import replace

from turnkeeper_rules.core.effects.borne import Bonus
from turnkeeper_rules.games.d20.actions.model import When
from turnkeeper_rules.games.d20.effects import moments
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.moments import Changes, Moment, Stake
from turnkeeper_rules.games.d20.events import Attacked, D20Roll, Tested
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from . import rolls

Watchers = list[tuple[D20Creature, When]]
Again = Callable[[], Attacked]


def watchers(ours: Situation) -> Watchers:
    """List who could sway an attack: its maker, and then its target's side."""
    table, me, target = ours[:3]
    found: Watchers = [(me, "missing")] if moments.may_react(me, "missing") else []
    if target and target.side != me.side:
        side = (other for other in table.fighters if other.side == target.side)
        found += [(other, "a foe hits") for other in side if moments.may_react(other, "a foe hits")]
    return found


def attack(ours: Situation, attacked: Attacked, watching: Watchers, again: Again) -> Attacked:
    """Return an attack as reactions leave it. No bonus sways a natural 1 or a critical face."""
    for reactor, when in watching:
        is_miss = attacked.verdict == "miss"
        if is_miss == (when == "missing") and (is_miss or not attacked.why.startswith("natural")):
            attacked = _swayed(ours, attacked, reactor, when, again)
    return attacked


def check(table: D20Table, creature: D20Creature, tested: Tested) -> Tested:
    """Return a check that has been recorded, as its maker's reactions leave it."""
    roll, dc = tested.roll, tested.dc
    if tested.passed or not (roll and dc and moments.may_react(creature, "failing a check")):
        return tested
    moment = Moment(
        when="failing a check",
        reactor=creature,
        text=f"{creature.name} fails the {tested.what} check.",
        stake=lambda _, changes: Stake(_with(roll, changes).total < dc and not changes.rerolls),
        is_secret=tested.dc_hidden,
    )
    moments.happen(table, moment)
    if moment.changes.bonuses or moment.changes.succeeds or moment.changes.rerolls:
        changed = _with(
            rolls.again(table, roll) if moment.changes.rerolls else roll, moment.changes
        )
        table.record(tested := replace(tested, roll=changed, passed=changed.total >= dc))
    return tested


def _swayed(
    ours: Situation, attacked: Attacked, reactor: D20Creature, when: When, again: Again
) -> Attacked:
    table, attacker, target = ours[:3]
    roll, is_own = attacked.roll, when == "missing"
    if roll is None or target is None:
        return attacked

    def hits(changes: Changes) -> bool:
        return changes.succeeds or (roll.face > 1 and _with(roll, changes).total >= attacked.ac)

    moment = Moment(
        when=when,
        reactor=reactor,
        other=target if is_own else attacker,
        action=ours.action,
        feet=ours.feet if is_own else None,
        text=f"{attacker.name} {'misses' if is_own else 'hits'} {target.name}.",
        stake=lambda _, changes: Stake(hits(changes) != is_own and not changes.rerolls),
    )
    if is_own or not attacker.hidden:
        moments.happen(table, moment)
    if moment.changes.succeeds:
        table.record(swayed := replace(attacked, roll=None, verdict="hit", why="instead"))
        return swayed
    if moment.changes.rerolls:
        table.record(second := again())
        return second
    if not moment.changes.bonuses:
        return attacked
    swayed = replace(attacked, roll=_with(roll, moment.changes))
    if hits(moment.changes) == is_own:
        swayed = replace(swayed, verdict="hit" if is_own else "miss", why="")
    table.record(swayed)
    return swayed


def _with(roll: D20Roll, changes: Changes) -> D20Roll:
    """A roll that simply succeeds counts as a 20."""
    luck = [Bonus("luck", 20 - roll.face)] * changes.succeeds
    return replace(roll, effects=(*roll.effects, *changes.bonuses, *luck))
