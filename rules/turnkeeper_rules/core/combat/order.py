"""Acting at another time: delaying, readying, and being moved by the GM.

Whatever is done here, each creature still gets one turn in each round.
"""

from collections.abc import Sequence

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature, Fight, InitiativeSlot, Readied
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.parsing.plurals import all_of
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import naming, slots, turns


@event("moved_in_order")
class MovedInOrder(Event):
    who: tuple[CreatureRef, ...]
    after: CreatureRef | None
    """The nearest creature before them that players know of."""
    by_gm: bool
    next_round: bool = False

    @property
    def hidden(self) -> bool:
        return all(each.hidden for each in self.who)

    def describe(self, viewer: Viewer) -> Markup:
        names = [each.name for each in self.who if viewer.sees(each)]
        where = md("after **{}**", self.after) if self.after else md("the top")
        if not self.by_gm:
            verb = "delays" if len(names) == 1 else "delay"
            return md("⏭️ **{}** {} until {}.", listing(names), verb, where)
        when = ", from the next round" if self.next_round else ""
        return md("↕️ The GM moves **{}** to {}{}.", listing(names), where, when)


@event("readied")
class Readying(Event):
    who: CreatureRef
    trigger: str
    actions: int | None

    def describe(self, viewer: Viewer) -> Markup:
        kept = f" {counted(self.actions, 'action')}" if self.actions else ""
        return md("🎯 **{}** readies{}: {}", self.who, kept, self.trigger)


def delay(table: AnyTable, group: Sequence[AnyCreature], after: AnyCreature) -> None:
    """Put off turns in which nothing has been done, and stay in the new place."""
    fight = turns.begun_fight(table)
    _require_apart(table, group, after)
    for creature in group:
        turns.require_up(table, creature)
        if creature.id in fight.acted:
            raise Refused(f"{creature.name} has acted, so cannot delay. /ready keeps what is left.")
    now, there = slots.current_positions(fight), slots.position(fight, after.id)
    if there in now:
        raise Refused(f"{after.name} shares this turn. Just wait, and then act.")
    if there < now[0]:
        raise Refused(f"{after.name} has had this round's turn. Name someone who is yet to act.")
    _move(table, group, after, by_gm=False)


def move(table: AnyTable, group: Sequence[AnyCreature], after: AnyCreature | None) -> None:
    """Move creatures at once or, if that would gain or lose them a turn, when the round ends."""
    turns.begun_fight(table)
    _require_apart(table, group, after)
    _move(table, group, after, by_gm=True)


def ready(table: AnyTable, creature: AnyCreature, trigger: str) -> None:
    """End a turn, keeping its actions for one command before the next."""
    trigger = clean(trigger, "trigger", limits.TRIGGER_LENGTH)
    turns.require_up(table, creature)
    turns.require_no_question(table, creature)
    table.rules.permit(table, creature, "ready")
    left = turns.actions_left(table, creature)
    shown = left if turns.counts_actions(table, creature) else None
    table.record(Readying(table.ref(creature), trigger, shown))
    turns.end_turn(table, creature, declared=False)
    turns.set_readied(table, creature, Readied(trigger=trigger, actions=left))


def title(table: AnyTable, slot: InitiativeSlot) -> str | None:
    """Return the name of a side or a family that holds a slot, or None if one creature does."""
    members = [table.creatures[each] for each in slot.members]
    if members and slot.key == members[0].side:
        return slot.key
    return all_of(naming.given_name(members[0])) if len(members) > 1 else None


def _require_apart(
    table: AnyTable, group: Sequence[AnyCreature], after: AnyCreature | None
) -> None:
    turns.require_no_question(table, group[0])
    if after and (after.id in (each.id for each in group) or not table.has_joined(after)):
        raise Refused(f"Name someone else in this fight, for {group[0].name} to go after.")


def _move(
    table: AnyTable, group: Sequence[AnyCreature], after: AnyCreature | None, *, by_gm: bool
) -> None:
    after_id, events = after.id if after else None, []
    # Each part goes just after the same creature, so the last goes first.
    for named in reversed(slots.by_slot(turns.begun_fight(table), (each.id for each in group))):
        fight = turns.begun_fight(table)
        ids = _with_fallen(table, fight.order[slots.position(fight, named[0])], named, after_id)
        table.fight = _moved(fight, ids, named, after_id)
        who, later = (
            tuple(table.ref(table.creatures[id]) for id in named),
            ids[0] in table.fight.moves,
        )
        events.append(MovedInOrder(who, _seen_before(table, after, ids), by_gm, later))
    table.events += reversed(events)


def _with_fallen(
    table: AnyTable, slot: InitiativeSlot, named: tuple[str, ...], after_id: str | None
) -> tuple[str, ...]:
    """When all of a slot who can still fight move, the slot moves whole."""
    left = (table.creatures[id] for id in slot.members if id not in named)
    is_whole = after_id not in slot.members and all(turns.is_beaten(table, each) for each in left)
    return slot.members if is_whole else named


def _moved(
    fight: Fight, ids: tuple[str, ...], named: tuple[str, ...], after_id: str | None
) -> Fight:
    now, here = slots.current_positions(fight) or [-1], slots.position(fight, ids[0])
    there = -2 if after_id is None else slots.position(fight, after_id)
    is_waiting = all(id in fight.spent and id not in fight.acted for id in named)
    if is_waiting and there >= now[-1]:
        spent = {id: cost for id, cost in fight.spent.items() if id not in ids}
        fight = replace(fight, spent=spent, delayed=(*fight.delayed, *ids))
    elif not ((here > now[-1] and there >= now[-1]) or (here < now[0] and there < now[0])):
        return replace(fight, moves={**fight.moves, **dict.fromkeys(ids, after_id)})
    return slots.with_moved(fight, ids, after_id)


def _seen_before(
    table: AnyTable, after: AnyCreature | None, moving: tuple[str, ...]
) -> CreatureRef | None:
    if after is None or not after.hidden:
        return table.ref(after) if after else None
    fight = turns.begun_fight(table)
    earlier = reversed(fight.order[: slots.position(fight, after.id) + 1])
    others = (table.creatures[id] for slot in earlier for id in slot.members if id not in moving)
    return next((table.ref(each) for each in others if not each.hidden), None)
