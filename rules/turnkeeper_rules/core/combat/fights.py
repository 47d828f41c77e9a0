"""Joining, beginning, leaving and ending a fight."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.dungeon import residents
from turnkeeper_rules.core.gear import pile
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.events import LeftWaiting
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import PARTY, AnyCreature, Fight, InitiativeSlot
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import choices, conditions, naming, slots, turns

T = TypeVar("T")


@event("joined")
class Joined(Event):
    who: CreatureRef
    side: str

    def describe(self, viewer: Viewer) -> Markup:
        unseen = ", hidden" if self.who.hidden else ""
        return md("**{}** joins the fight ({}{}).", self.who, self.side, unseen)


@event("left")
class Left(Event):
    who: CreatureRef
    fled: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        return md("**{}** {} the fight.", self.who, "flees" if self.fled else "leaves")


@event("summed_up")
class SummedUp(Event):
    """One creature's health and conditions at the end of a fight."""

    who: CreatureRef
    health: str
    looks: str
    conditions: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        health = self.health if viewer.sees_stats(self.who) else self.looks
        states = filter(None, (unless_implied(health, self.conditions), *self.conditions))
        return md("• **{}**: {}", self.who, ", ".join(states))


def health_word(table: AnyTable, creature: AnyCreature) -> str:
    """Return a creature's health as one word, which is all that players see of a foe's health."""
    health = table.rules.health(creature)
    if table.rules.is_down(creature) or health.left <= 0:
        return "down"
    if health.left >= health.most:
        return "unhurt"
    if 2 * health.left > health.most:
        return "hurt"
    return "bloodied" if 4 * health.left > health.most else "reeling"


def unless_implied(health: str, borne: Collection[str]) -> str:
    """Leave out the word `down` where one of a creature's conditions says more."""
    is_implied = health == "down" and (conditions.DEAD in borne or conditions.UNCONSCIOUS in borne)
    return "" if is_implied else health


def require_fight(table: AnyTable) -> Fight:
    """Return the fight, begun or not, or refuse if there is none."""
    return table.fight or turns.begun_fight(table)


def join(table: AnyTable, creature: AnyCreature, extras: Extras | None = None) -> None:
    """Add a creature to the fight, and to the order if the fight has begun."""
    fight = require_fight(table)
    table.accept_options("encounter join", **extras or {})
    if table.has_joined(creature):
        raise Refused(f"{creature.name} is already in this fight.")
    if len(fight.members) >= limits.CREATURES_IN_A_FIGHT:
        raise Refused(
            f"A fight holds {limits.CREATURES_IN_A_FIGHT} creatures. "
            "Take out the fallen with /encounter remove."
        )
    table.put(creature)
    table.fight = replace(fight, members=(*fight.members, creature.id))
    table.record(Joined(table.ref(creature), creature.side))
    table.rules.join_fight(table, creature, extras or {})
    if fight.round:
        _add_to_order(table, table.current(creature))


def call_in(table: AnyTable) -> None:
    """Have the monsters that wait on the map join the fight, apart from residents."""
    if table.fight and table.board.waiting:
        for monster in positions.waiting(table):
            if monster.has(conditions.DEAD) or (monster.hidden and turns.is_slain(table, monster)):
                dismiss(table, monster)
        monsters = [m for m in positions.waiting(table) if m.id not in table.board.residents]
        table.board = replace(table.board, waiting=tuple(m.id for m in residents.waiting(table)))
        for monster in monsters:
            join(table, table.current(monster))


def share_a_turn(table: AnyTable, ids: Sequence[str]) -> None:
    """Have creatures that are about to join roll once for the order, and act in one turn."""
    fight = require_fight(table)
    table.fight = replace(fight, leaders={**fight.leaders, **dict.fromkeys(ids[1:], ids[0])})


def begin(table: AnyTable, surprised: str | None = None) -> None:
    """Roll the order and start round 1. `surprised` names a side that is caught unawares."""
    fight = require_fight(table)
    table.accept_options("encounter begin", surprised=surprised)
    if fight.round:
        raise Refused("This fight has already begun. See it with /encounter show.")
    if not fight.members:
        raise Refused("Nobody has joined yet. Players press Join; add foes with /encounter add.")
    sides = dict.fromkeys(creature.side for creature in table.fighters)
    caught = residents.side_caught(table) if surprised is None else pick(surprised, sides, "side")
    table.fight = replace(fight, round=1)
    for creature in table.fighters:
        is_late = creature.side == caught and table.rules.catch_unawares(table, creature)
        _add_to_order(table, creature, late=is_late)
    for creature in table.fighters:
        if creature.side == caught:
            table.rules.surprise(table, creature)
    table.record(turns.RoundBegan(1))


def leave(table: AnyTable, creature: AnyCreature, *, fled: bool = False) -> None:
    if table.pause:
        choices.settle(table)
        if not table.has_joined(creature):
            return
        creature = table.current(creature)
    turns.end_turn_if_acted(table, creature)
    table.record(Left(table.ref(creature), fled))
    table.rules.before_leaving(table, table.current(creature), fled)
    pile.add_bodies(table, [creature])
    _take_out(table, creature)


def dismiss(table: AnyTable, monster: AnyCreature) -> None:
    """Delete a monster that waits on the map. If it has fallen, its loot stays."""
    pile.add_bodies(table, [monster])
    pile.add_loot(table, monster)
    positions.remove(table, monster)
    del table.creatures[monster.id]
    waiting = tuple(id for id in table.board.waiting if id != monster.id)
    table.board = replace(table.board, waiting=waiting)


def flee_or_surrender(table: AnyTable, creature: AnyCreature, *, flees: bool) -> None:
    """Apply the GM's choice of what a demoralized creature does."""
    if not creature.has(conditions.DEMORALIZED) or creature.has(conditions.SURRENDERED):
        raise Refused(f"What {creature.name} does has already been settled.")
    if not table.has_joined(creature):
        raise Refused(f"{creature.name} is in no fight. Lift it with /condition remove.")
    if flees:
        leave(table, creature, fled=True)
    else:
        conditions.inflict(table, creature, conditions.SURRENDERED)


def end(table: AnyTable) -> None:
    """Sum up how each creature fared, and end the fight. On a map, live hidden monsters stay."""
    choices.settle(table)
    for creature in turns.up(table):
        turns.end_turn_if_acted(table, creature)
    unseen = {
        c.id: table.ref(c)
        for c in table.fighters
        if table.map and c.is_monster and c.hidden and not turns.is_slain(table, c)
    }
    staying = dict.fromkeys((*unseen, *(c.id for c in residents.holding_the_field(table))))
    for creature in (fighter for fighter in table.fighters if fighter.id not in unseen):
        borne = tuple(dict.fromkeys(condition.name for condition in creature.conditions))
        health = table.rules.health(creature).text
        table.record(SummedUp(table.ref(creature), health, health_word(table, creature), borne))
    table.rules.before_end(table)
    pile.add_bodies(table, table.fighters)
    captives = table.rules.choose_captives(table)
    for creature in table.fighters:
        _take_out(table, creature, kept=creature.id in captives or creature.id in staying)
    table.fight = None
    if staying:
        table.board = replace(table.board, waiting=(*table.board.waiting, *staying))
    if unseen:
        table.record(LeftWaiting(tuple(unseen.values())))
    table.rules.after_fight(table)


def _add_to_order(table: AnyTable, creature: AnyCreature, *, late: bool = False) -> None:
    """Put a creature in its slot, rolling initiative if the slot is new."""
    fight = turns.begun_fight(table)
    key = table.rules.slot_of(table, creature)
    if key == creature.id:
        key = fight.leaders.get(key, key)
    slot = next((slot for slot in fight.order if slot.key == key), None) or InitiativeSlot(
        key=key,
        rank=table.rules.roll_initiative(table, creature),
        arrival=1 + max((slot.arrival for slot in fight.order), default=0),
        members=(),
        late=late,
    )
    others = [each for each in fight.order if each.key != key]
    joined = replace(slot, members=(*slot.members, creature.id))
    table.fight = replace(fight, order=slots.in_order([*others, joined]))


def _take_out(table: AnyTable, creature: AnyCreature, *, kept: bool = False) -> None:
    """Take a creature out of the fight. A monster is deleted, unless it is `kept`."""
    table.rules.leave_fight(table, table.current(creature))
    pile.add_loot(table, table.current(creature))
    for name in (conditions.DEMORALIZED, conditions.SURRENDERED, *table.rules.fight_conditions):
        if not (kept and name == conditions.SURRENDERED):
            conditions.lift(table, creature, name, quietly=True)

    def without(ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in ids if each != creature.id)

    def others(by_id: Mapping[str, T]) -> dict[str, T]:
        return {id: value for id, value in by_id.items() if id != creature.id}

    fight, was_seen = require_fight(table), creature.is_monster and not creature.hidden
    table.fight = replace(
        fight,
        readied=others(fight.readied),
        delayed=without(fight.delayed),
        retreating=without(fight.retreating),
        moves={id: after for id, after in others(fight.moves).items() if after != creature.id},
        leaders=others(fight.leaders),
        uncounted=others(fight.uncounted),
        departed=naming.with_departure(fight.departed, creature.name)
        if was_seen
        else fight.departed,
        members=without(fight.members),
        order=tuple(replace(slot, members=without(slot.members)) for slot in fight.order),
        spent=others(fight.spent),
        moved=others(fight.moved),
        used=others(fight.used),
        hit_by={id: by for id, by in others(fight.hit_by).items() if by != creature.id},
        nerve_checks=others(fight.nerve_checks),
        # Mark it as done, so that leaving and rejoining does not give it a second turn.
        done=(*fight.done, creature.id) if creature.id in fight.spent else fight.done,
    )
    if not kept and (creature.hidden or creature.is_monster):
        positions.remove(table, creature)
        del table.creatures[creature.id]
    else:
        side = creature.side if kept else PARTY
        orders = creature.orders and creature.orders.lasting
        table.put(replace(table.current(creature), side=side, orders=orders))
