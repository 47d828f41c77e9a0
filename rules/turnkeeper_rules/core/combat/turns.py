"""Whose turn it is, and how many actions they have left.

The order is a list of initiative slots, each held by one creature or by a whole side. The turn
belongs to a slot, and an emptied slot stays until the round ends, so nobody's joining or leaving
can skip or repeat a turn. A creature is *up* while it may act.
"""

from collections.abc import Iterator

from turnkeeper_rules.core.effects import borne, recurring
from turnkeeper_rules.core.interface.command_options import not_in_this_game
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.options import BLOCK_TURNS, MONSTERS
from turnkeeper_rules.core.model.state import AnyCreature, Fight, InitiativeSlot, Readied
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import conditions, naming, slots
from .condition_words import having

_MOST_IDLE_ROUNDS = 20
"""While nobody can act, one step passes no more rounds than this."""


@event("round_began")
class RoundBegan(Event):
    round: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("**Round {}** begins.", self.round)


@event("turn_ended")
class TurnEnded(Event):
    who: CreatureRef
    declared: bool = False
    """True if someone chose to end the turn, as opposed to its ending automatically."""

    def describe(self, viewer: Viewer) -> Markup | None:
        return md("**{}** ends the turn.", self.who) if self.declared else None


@event("turn_handed")
class TurnHanded(Event):
    who: CreatureRef
    actions: int
    """The number of actions granted, or 0 in a game that does not count actions."""

    def describe(self, viewer: Viewer) -> Markup:
        actions = f", with {counted(self.actions, 'action')}" if self.actions else ""
        return md("The GM hands the turn to **{}**{}.", self.who, actions)


@event("revealed")
class Revealed(Event):
    who: CreatureRef
    was: str | None = None
    """Its name while it was hidden, if that differs. Only the GM is told."""

    def describe(self, viewer: Viewer) -> Markup:
        was = f" It was {self.was}." if self.was and viewer.gm else ""
        return md("**{}** appears!{}", self.who, was)


@event("reacted")
class Reacted(Event):
    who: CreatureRef

    def describe(self, viewer: Viewer) -> Markup:
        return md("↩️ **{}** acts out of turn, as a **reaction**.", self.who)


@event("decided")
class Decided(Event):
    side: str | None
    ends_itself: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        who = "Nobody" if self.side is None else "One side"
        then = "" if self.ends_itself else " The GM can end the fight."
        return md("{} is left standing.{}", who, then)


def begun_fight(table: AnyTable) -> Fight:
    """Return the fight, or refuse if there is none or it has not begun."""
    if table.fight is None:
        raise Refused("There is no fight here. The GM opens one with /encounter start.")
    if not table.fight.round:
        raise Refused("The fight has not begun. The GM begins it with /encounter begin.")
    return table.fight


def up(table: AnyTable) -> list[AnyCreature]:
    """Return the creatures that may act now."""
    return [table.creatures[each] for each in table.fight.spent] if table.fight else []


def is_up(table: AnyTable, creature: AnyCreature) -> bool:
    fight = table.fight
    return fight is not None and creature.id in fight.spent


def readied(table: AnyTable, creature: AnyCreature) -> Readied | None:
    return table.fight.readied.get(creature.id) if table.fight else None


def may_act(table: AnyTable, creature: AnyCreature) -> bool:
    """Check whether a creature is up, or has readied."""
    return is_up(table, creature) or readied(table, creature) is not None


def in_turn(table: AnyTable) -> list[AnyCreature]:
    """Return every creature in the current slots, including those that are done or down."""
    fight = begun_fight(table)
    return [
        table.creatures[each]
        for slot in fight.order
        if slot.key in fight.current
        for each in slot.members
    ]


def counts_actions(table: AnyTable, creature: AnyCreature) -> bool:
    return table.rules.actions_per_turn(creature) is not None


def require_counted(table: AnyTable, creature: AnyCreature, **options: int | None) -> None:
    """Refuse any of these command options that is set, if the game does not count actions."""
    for name, value in options.items():
        if value is not None and not counts_actions(table, creature):
            raise not_in_this_game(table.rules.title, name)


def actions_left(table: AnyTable, creature: AnyCreature) -> int:
    """Return a creature's remaining actions: 0 if it is not up, else 1 if they are not counted."""
    spent = table.fight.spent.get(creature.id) if table.fight else None
    if spent is None:
        return 0
    allowed = table.rules.actions_per_turn(table.current(creature))
    return 1 if allowed is None else max(0, allowed - spent)


def is_out(table: AnyTable, creature: AnyCreature) -> bool:
    """Check whether a creature's turns are skipped, for a while or for good."""
    return is_beaten(table, creature) or bool(creature.conditions and borne.stopping(creature))


def is_beaten(table: AnyTable, creature: AnyCreature) -> bool:
    return table.rules.is_down(creature) or creature.has(conditions.SURRENDERED)


def is_slain(table: AnyTable, creature: AnyCreature) -> bool:
    """Check whether a creature is dead, or down with no health left, and so will not get up."""
    rules = table.rules
    is_spent = rules.is_down(creature) and rules.health(creature).left <= 0
    return creature.has(conditions.DEAD) or is_spent


def is_standing(table: AnyTable, creature: AnyCreature) -> bool:
    """Check whether a creature is still fighting: not down, surrendered or demoralized."""
    if creature.conditions and creature.has(conditions.SURRENDERED, conditions.DEMORALIZED):
        return False
    return not table.rules.is_down(creature)


def sides_standing(table: AnyTable, *, seen_only: bool = False) -> list[str]:
    sides: list[str] = []
    for creature in table.fighters:
        if creature.side in sides or (seen_only and creature.hidden):
            continue
        if is_standing(table, creature) or table.rules.will_rise(creature):
            sides.append(creature.side)
    return sides


def each_standing(table: AnyTable) -> Iterator[AnyCreature]:
    return (creature for creature in table.fighters if is_standing(table, creature))


def foes_standing(table: AnyTable, creature: AnyCreature) -> list[AnyCreature]:
    return list(each_foe_standing(table, creature))


def each_foe_standing(table: AnyTable, creature: AnyCreature) -> Iterator[AnyCreature]:
    """Yield the standing, unhidden creatures of other sides, in the order of joining."""
    for each in table.fighters:
        if each.side != creature.side and not each.hidden and is_standing(table, each):
            yield each


def spend(
    table: AnyTable,
    creature: AnyCreature,
    cost: int,
    action: str = "act",
    *,
    is_reaction: bool = True,
) -> None:
    """Check that a creature may act, deduct `cost` from its actions, and reveal it if hidden.

    Nothing is deducted outside a fight, nor out of turn unless it has readied. A creature that
    only the fog hides is revealed by nothing but an attack.
    """
    _deduct(table, table.current(creature), cost, action)
    if not table.board.is_unseen(creature.id) or action == "attack":
        reveal(table, creature)
    is_reaction = is_reaction and table.rules.allows_reactions and table.in_combat(creature)
    if is_reaction and not may_act(table, creature):
        table.record_once(Reacted(table.ref(creature)))


def spend_on_map(table: AnyTable, creature: AnyCreature, cost: int, action: str) -> None:
    """As `spend`, for a move or a door. It reveals nobody, and is free until a fight begins."""
    if table.in_combat(creature):
        _deduct(table, table.current(creature), cost, action)
        if table.controller is not Controller.GM and not readied(table, creature):
            require_up(table, creature)  # A game's reactions do not include these.
    else:
        _require_able(table, table.current(creature), action)


def feet_moved(table: AnyTable, creature: AnyCreature) -> int:
    """Return how far a creature has moved in this turn, in a game that does not count actions."""
    return table.fight.moved.get(creature.id, 0) if table.fight else 0


def spend_feet(table: AnyTable, creature: AnyCreature, feet: int) -> None:
    if table.fight and may_act(table, creature) and not counts_actions(table, creature):
        moved = {**table.fight.moved, creature.id: feet_moved(table, creature) + feet}
        table.fight = replace(table.fight, moved=moved)


def has_dashed(table: AnyTable, creature: AnyCreature) -> bool:
    free, most = table.rules.speeds(table, creature)
    return most > free and feet_moved(table, creature) > free * table.rules.speed(creature)


def why_immobile(table: AnyTable, creature: AnyCreature) -> str | None:
    """Return a sentence on what leaves a creature no speed, or None if it has some."""
    speed = table.rules.speed
    if speed(creature):
        return None
    causes = [
        condition.name
        for condition in (creature.conditions if speed(replace(creature, conditions=())) else ())
        if not speed(replace(creature, conditions=(condition,)))
    ]
    return f"{creature.name} {having(causes) or 'has a speed of 0'}, and cannot move."


def require_speed(table: AnyTable, creature: AnyCreature) -> None:
    if reason := why_immobile(table, creature):
        raise Refused(reason)


def _require_able(table: AnyTable, creature: AnyCreature, action: str) -> None:
    if is_out(table, creature):
        beaten = (conditions.DEAD, conditions.UNCONSCIOUS, conditions.SURRENDERED)
        causes = [*filter(creature.has, beaten), *borne.stopping(creature)] or ["down"]
        raise Refused(f"{creature.name} {having(causes[:1])}, and cannot act.")
    require_no_question(table, creature)
    if action == "move":
        require_speed(table, creature)


def _deduct(table: AnyTable, creature: AnyCreature, cost: int, action: str) -> None:
    _require_able(table, creature, action)
    if table.has_joined(creature) and table.controller is not Controller.GM:
        begun_fight(table)
        if not table.rules.allows_reactions and not readied(table, creature):
            require_up(table, creature)
    table.rules.permit(table, creature, action)
    if table.fight and is_up(table, creature):
        left = actions_left(table, creature)
        if cost > left and counts_actions(table, creature):
            raise Refused(
                f"That takes {counted(cost, 'action')} and {creature.name} has {left} left. "
                "Do something quicker, or end the turn with /done."
            )
        spent = {**table.fight.spent, creature.id: table.fight.spent[creature.id] + cost}
        acted = table.fight.acted
        acted = acted if creature.id in acted else (*acted, creature.id)
        table.fight = replace(table.fight, spent=spent, acted=acted)
    elif kept := readied(table, creature):
        if cost > kept.actions and counts_actions(table, creature):
            raise Refused(
                f"That takes {counted(cost, 'action')} and {creature.name} readied {kept.actions}."
            )
        set_readied(table, creature, replace(kept, actions=max(0, kept.actions - cost), used=True))


def set_readied(table: AnyTable, creature: AnyCreature, kept: Readied | None) -> None:
    fight = begun_fight(table)
    others = {id: each for id, each in fight.readied.items() if id != creature.id}
    table.fight = replace(fight, readied={**others, creature.id: kept} if kept else others)


def require_up(table: AnyTable, creature: AnyCreature) -> None:
    begun_fight(table)
    if not is_up(table, creature):
        waited_on = listing([each.name for each in up(table) if not each.hidden]) or "the GM"
        raise Refused(f"It is not {creature.name}'s turn. The fight is waiting on {waited_on}.")


def require_no_question(table: AnyTable, creature: AnyCreature) -> None:
    """Refuse while an open question concerns this creature or its fight."""
    if not (pause := table.pause):
        return
    questions = list(pause.open.values())
    if any(table.has_joined(creature) or creature.id == asked.asked.id for asked in questions):
        known = (question.text for question in questions if not question.asked.stats_hidden)
        text = next(known, "The GM is deciding.")
        raise Refused(f"{text} That is answered first, with the buttons under it.")


def require_same_fight(table: AnyTable, one: AnyCreature, other: AnyCreature) -> None:
    """Refuse an action if the two are not together, or a question holds up `other`."""
    if table.has_joined(one) != table.has_joined(other):
        outside = other if table.has_joined(one) else one
        raise Refused(f"{outside.name} is not in this fight. Join it with /encounter join.")
    gear = table.rules.gear
    if gear and not table.has_joined(one) and (reason := gear.why_apart(one, other)):
        raise Refused(reason)
    require_no_question(table, other)


def reveal(table: AnyTable, *creatures: AnyCreature) -> None:
    """Show players whichever of these creatures are hidden, which gives each its number."""
    hidden = [current for current in map(table.current, creatures) if current.hidden]
    if hidden:
        naming.unhide(table, hidden)
    for each in hidden:
        who = table.ref(each)
        table.record(Revealed(who, None if who.name == each.name else each.name))


def end_turn(table: AnyTable, creature: AnyCreature, *, declared: bool = True) -> None:
    """End one creature's turn. `declared` means that someone chose to end it."""
    require_up(table, creature)
    fight = begun_fight(table)
    spent = {each: cost for each, cost in fight.spent.items() if each != creature.id}
    acted = tuple([each for each in fight.acted if each != creature.id])
    table.fight = replace(fight, spent=spent, acted=acted, done=(*fight.done, creature.id))
    table.record(TurnEnded(table.ref(creature), declared))
    table.rules.end_turn(table, table.current(creature))
    conditions.count_down(table, table.current(creature))


def end_turn_if_acted(table: AnyTable, creature: AnyCreature) -> None:
    """Call this before cutting a turn short. The turn counts if the creature has acted in it."""
    if table.fight and creature.id in table.fight.acted and is_up(table, creature):
        end_turn(table, creature, declared=False)


def skip(table: AnyTable) -> None:
    """End the turn of every creature that is up. If nobody can act, go to the next round."""
    fight = begun_fight(table)
    for creature in up(table):
        end_turn(table, creature)
    if not _anyone_will_act(table):
        if not fight.members:
            raise Refused("Nobody is in the fight. Add someone, or end it with /encounter end.")
        while begun_fight(table).round == fight.round and not _anyone_will_act(table):
            _go_to_next_slot(table)


def hand_to(table: AnyTable, creature: AnyCreature, actions: int | None = None) -> None:
    """Make it this creature's turn. The order carries on from its slot."""
    fight = begun_fight(table)
    require_no_question(table, creature)
    if is_out(table, creature):
        raise Refused(f"{creature.name} cannot act. Heal it or remove its condition first.")
    slot = next(slot for slot in fight.order if creature.id in slot.members)
    if slot.key not in fight.current:
        for each in up(table):
            end_turn_if_acted(table, each)
        fight = begun_fight(table)
        fight = replace(fight, delayed=(*fight.delayed, *fight.spent))
        fight = replace(fight, current=(slot.key,), spent={}, acted=(), done=slot.members)
    allowed = table.rules.actions_per_turn(creature) or 0
    require_counted(table, creature, actions=actions)
    actions = actions or allowed
    table.fight = replace(
        fight,
        turn=fight.turn + 1,
        spent={**fight.spent, creature.id: allowed - actions},
        moved={id: feet for id, feet in fight.moved.items() if id != creature.id},
        used={id: used for id, used in fight.used.items() if id != creature.id},
        done=tuple(each for each in fight.done if each != creature.id),
    )
    table.record(TurnHanded(table.ref(creature), actions))
    if creature.id not in fight.spent:
        _let_conditions_act(table, creature)
        _start_turn(table, table.current(creature))


def advance(table: AnyTable) -> None:
    """End finished turns, and advance the order until someone is up. Call it after every change."""
    if not table.pause:
        table.rules.settle(table)
    if table.fight is None or not table.fight.round or table.pause:
        return
    for creature in up(table):
        if is_out(table, creature) or not actions_left(table, creature):
            end_turn(table, creature, declared=False)
    for id, kept in table.fight.readied.items():
        if kept.used or is_out(table, table.creatures[id]):
            set_readied(table, table.creatures[id], None)
    _start_due_turns(table)
    last_round = table.fight.round + _MOST_IDLE_ROUNDS
    while not table.fight.spent and _anyone_will_act(table) and table.fight.round < last_round:
        _go_to_next_slot(table)
        _start_due_turns(table)
    _update_decided(table)


def _anyone_will_act(table: AnyTable) -> bool:
    """Check for someone who can act, or who will once a timed condition has run out."""
    # Check the newest first, for speed: the first to join are attacked first, so are often down.
    for id in reversed(begun_fight(table).members):
        creature = table.creatures[id]
        if not is_beaten(table, creature) and not borne.is_stopped_for_good(creature):
            return True
    return False


def _start_due_turns(table: AnyTable) -> None:
    """Start each turn that is due, including for creatures that joined or woke mid-turn."""
    for creature in in_turn(table):
        fight = begun_fight(table)
        started = creature.id in fight.spent or creature.id in fight.done
        if not started and not is_out(table, creature):
            table.fight = replace(fight, spent={**fight.spent, creature.id: 0})
            _start_turn(table, table.current(creature))


def _start_turn(table: AnyTable, creature: AnyCreature) -> None:
    if not _take_up_delay(table, creature):
        table.rules.start_turn(table, creature)


def _take_up_delay(table: AnyTable, creature: AnyCreature) -> bool:
    """Check whether this turn was delayed, and so has started before, and forget that it was."""
    fight = begun_fight(table)
    if creature.id not in fight.delayed:
        return False
    table.fight = replace(fight, delayed=tuple(id for id in fight.delayed if id != creature.id))
    return True


def _let_conditions_act(table: AnyTable, creature: AnyCreature) -> None:
    """Do what comes with a creature's place in the order, whether or not it can act."""
    fight = begun_fight(table)
    if creature.id in fight.readied:
        set_readied(table, creature, None)
    if creature.id not in fight.delayed:
        if creature.id in fight.used:
            others = {id: used for id, used in fight.used.items() if id != creature.id}
            table.fight = replace(begun_fight(table), used=others)
        if creature.conditions:
            conditions.count_from_now(table, creature)
            recurring.start_turn(table, table.current(creature))
        table.rules.before_turn(table, table.current(creature))
    # While everyone is out, each idle round would say so.
    is_stopped = creature.conditions and borne.stopping(table.current(creature))
    if is_stopped and not all(is_out(table, other) for other in table.fighters):
        recurring.note_lost_turn(table, table.current(creature))


def _go_to_next_slot(table: AnyTable) -> None:
    fight = begun_fight(table)
    for skipped in in_turn(table):
        if skipped.id not in fight.done:
            if not _take_up_delay(table, skipped):
                table.rules.skip_turn(table, skipped)
            conditions.count_down(table, table.current(skipped))
            fight = begun_fight(table)
    keys = [slot.key for slot in fight.order]
    waiting = fight.order[keys.index(fight.current[-1]) + 1 :] if fight.current else fight.order
    if not waiting:
        fight = _next_round(table, fight)
        waiting = fight.order
    current = _shared_turn(table, waiting) if table.option(BLOCK_TURNS) else (waiting[0].key,)
    table.fight = replace(fight, turn=fight.turn + 1, current=current, spent={}, moved={}, done=())
    for creature in in_turn(table):
        _let_conditions_act(table, creature)


def _next_round(table: AnyTable, fight: Fight) -> Fight:
    table.record(RoundBegan(fight.round + 1))
    held = [
        replace(each, late=False) if each.late else each for each in fight.order if each.members
    ]
    if table.rules.rolls_order_anew(table):
        held = [
            replace(each, rank=table.rules.roll_initiative(table, table.creatures[each.members[0]]))
            for each in held
        ]
    fight = replace(fight, round=fight.round + 1, order=slots.in_order(held))
    return slots.with_moves_made(fight) if fight.moves else fight


def _shared_turn(table: AnyTable, waiting: tuple[InitiativeSlot, ...]) -> tuple[str, ...]:
    """Return the next slot's key and, if it is a player's, those of the players right after it.

    A fallen monster between two players does not stop them from sharing the turn.
    """
    shared: list[str] = []
    for index, slot in enumerate(waiting):
        able = [c for each in slot.members if not is_out(table, c := table.creatures[each])]
        if any(creature.player is None for creature in able) or not (able or shared):
            break
        if able:
            shared = [each.key for each in waiting[: index + 1]]
    return tuple(shared) or (waiting[0].key,)


def _update_decided(table: AnyTable) -> None:
    """Update `Fight.decided`, and record an event when at most one side is left standing."""
    fight = begun_fight(table)
    # A fight that did not end by itself would give a hidden monster away.
    ends_itself = table.option(MONSTERS) != "gm"
    sides = sides_standing(table, seen_only=ends_itself)
    if len(sides) > 1 and not fight.contested:
        fight = table.fight = replace(fight, contested=True)
    if fight.decided != (len(sides) <= 1):
        table.fight = replace(fight, decided=not fight.decided)
        if not fight.decided:
            table.record(Decided(next(iter(sides), None), ends_itself))
