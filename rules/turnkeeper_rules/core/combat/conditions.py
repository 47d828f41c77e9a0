"""Conditions: free-text labels on a creature. Some are timed, and some have an effect."""

from collections.abc import Collection
from typing import Literal

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature, Condition, Effect, End
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold, label, pick
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import condition_words

UNCONSCIOUS = "unconscious"
ASLEEP = "asleep"
DEAD = "dead"
DEMORALIZED = "demoralized"
SURRENDERED = "surrendered"


@event("condition_gained")
class ConditionGained(Event):
    who: CreatureRef
    name: str
    rounds: int | None = None
    effect: Effect | None = None
    until: End | None = None

    def describe(self, viewer: Viewer) -> Markup:
        lasting = condition_words.lasting(self.rounds, self.until)
        does = f": {self.effect}" if self.effect else ""
        return md("**{}** {}{}{}.", self.who, condition_words.gained(self.name), lasting, does)

    def offers(self) -> tuple[Offer, ...]:
        if self.name != DEMORALIZED:
            return ()
        return (
            Offer("Flees", "flees", (self.who.id,)),
            Offer("Surrenders", "surrenders", (self.who.id,)),
        )


@event("condition_lost")
class ConditionLost(Event):
    who: CreatureRef
    name: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("**{}** {}.", self.who, condition_words.lost(self.name))


@event("condition_kept")
class ConditionKept(Event):
    """A condition outlasts a duration that it was given, or there is no room for it."""

    who: CreatureRef
    name: str
    reason: Literal["longer", "wounds", "death", "full"]
    rounds: int | None = None

    def describe(self, viewer: Viewer) -> Markup:
        if self.reason == "full":
            return md("**{}** bears too many conditions to gain **{}**.", self.who, self.name)
        lasting = condition_words.lasting(self.rounds)
        why = {
            "longer": "The longer one stands.",
            "wounds": "Its wounds keep it down.",
            "death": "Death does not wear off.",
        }
        keeps = condition_words.kept(self.name)
        return md("**{}** {}{}. {}", self.who, keeps, lasting, why[self.reason])


def name_of(typed: str) -> str:
    """Clean a condition's name, and spell it as the rules do: `sleeping` is `asleep`."""
    name = label(typed, "condition")
    return condition_words.USUAL_NAMES.get(name, name)


def choose(typed: str, names: Collection[str], what: str) -> str:
    """Return the one of these conditions that is meant, however it is spelt, or refuse."""
    usual = condition_words.USUAL_NAMES.get(fold(typed), typed)
    return pick(usual if usual in names and fold(typed) not in names else typed, names, what)


def add(
    table: AnyTable,
    creature: AnyCreature,
    typed: str,
    rounds: int | None = None,
    effect: Effect | None = None,
) -> None:
    """Add a condition that a user typed. If the creature has it, the longer duration stands."""
    condition, who = Condition(name_of(typed), rounds, effect), table.ref(creature)
    if condition in creature.conditions:
        raise Refused(f"{creature.name} already has the condition {condition}.")
    if not table.rules.admits_condition(table, creature, condition.name):
        return
    held = next((c for c in creature.conditions if c.name == condition.name and not c.cause), None)
    outlasts = held and rounds and (held.rounds is None or held.rounds > rounds)
    if held and outlasts:
        if held.effect == effect:
            table.record(ConditionKept(who, held.name, "longer", held.rounds))
            return
        condition = replace(condition, rounds=held.rounds)
    others = [each for each in creature.conditions if each is not held]
    if len(others) >= limits.CONDITIONS:
        raise Refused(f"A creature can bear {limits.CONDITIONS} conditions. Remove one first.")
    if condition.name == DEAD and rounds:
        inflict(table, creature, DEAD)
        table.record(ConditionKept(who, DEAD, "death"))
        return
    table.put(replace(creature, conditions=(*others, condition)))
    table.record(ConditionGained(who, condition.name, condition.rounds, effect))
    if rounds and not outlasts:
        _leave_this_turn_uncounted(table, creature, condition.name)
    table.rules.after_condition(table, table.current(creature), condition.name)


_AS_BEARER: dict[End | None, End] = {
    "giver starts": "bearer starts",
    "giver next ends": "bearer next ends",
}
"""How an end is worded for one who gave itself the condition."""


def give(table: AnyTable, creature: AnyCreature, condition: Condition) -> None:
    """Add a condition that an action causes, in place of the same from the same giver."""
    creature, name = table.current(creature), condition.name
    others = [held for held in creature.conditions if not _is_renewed(held, condition)]
    if len(others) >= limits.CONDITIONS:
        table.record(ConditionKept(table.ref(creature), name, "full"))
    elif table.rules.admits_condition(table, creature, name):
        table.put(replace(creature, conditions=(*others, condition)))
        if not (condition.cause and condition.cause.zone):
            until = condition.cause.until if condition.cause else None
            if condition.cause and condition.cause.giver == creature.id:
                until = _AS_BEARER.get(until, until)
            table.record(
                ConditionGained(
                    table.ref(creature), name, condition.rounds, condition.effect, until
                )
            )
        if condition.rounds:
            _leave_this_turn_uncounted(table, creature, name)
        table.rules.after_condition(table, table.current(creature), name)


def _is_renewed(held: Condition, new: Condition) -> bool:
    if not (held.cause and new.cause) or held.name != new.name:
        return False
    return (held.cause.giver, held.cause.action) == (new.cause.giver, new.cause.action)


def find(creature: AnyCreature, typed: str) -> str:
    """Return the name of the creature's condition that matches `typed`, or refuse."""
    return choose(
        typed, [each.name for each in creature.conditions], f"condition on {creature.name}"
    )


def inflict(table: AnyTable, creature: AnyCreature, name: str) -> None:
    """Add a condition that a rule causes. It lasts until lifted, and replaces a timed one."""
    creature = table.current(creature)
    if not any(c.name == name and not (c.rounds or c.cause) for c in creature.conditions):
        others = [each for each in creature.conditions if each.name != name]
        table.put(replace(creature, conditions=(*others, Condition(name))))
        table.record(ConditionGained(table.ref(creature), name))


def lift(table: AnyTable, creature: AnyCreature, name: str, *, quietly: bool = False) -> None:
    """Remove a condition, if the creature has it."""
    creature = table.current(creature)
    if creature.has(name):
        others = tuple(each for each in creature.conditions if each.name != name)
        table.put(replace(creature, conditions=others))
        if not quietly:
            table.record(ConditionLost(table.ref(creature), name))
            table.rules.after_lifting(table, table.current(creature), name)


def remove(table: AnyTable, creature: AnyCreature, name: str) -> None:
    """Remove a condition that a user named. That heals nothing, so wounds still keep it down."""
    rules, is_out_cold = table.rules, name == UNCONSCIOUS and not creature.has(DEAD)
    if is_out_cold and rules.is_down(replace(creature, conditions=())):
        raise Refused(f"Its wounds keep {creature.name} unconscious. Use /heal with an “amount”.")
    lift(table, creature, name)
    if name == DEAD and rules.health(creature).left <= 0:
        inflict(table, creature, UNCONSCIOUS)


def has_dropped(table: AnyTable, before: AnyCreature) -> bool:
    """Check whether a creature is dead, or has gone down or lost the last of its health since."""
    rules, now = table.rules, table.current(before)
    if not rules.is_down(now):
        return False
    is_newly_spent = rules.health(now).left <= 0 < rules.health(before).left
    return now.has(DEAD) or not rules.is_down(before) or is_newly_spent


def rouse(table: AnyTable, creature: AnyCreature) -> None:
    """Wake a sleeper. Call it for any harm that leaves a creature standing."""
    lift(table, creature, ASLEEP)


def kill(table: AnyTable, creature: AnyCreature) -> None:
    lift(table, creature, UNCONSCIOUS, quietly=True)
    inflict(table, creature, DEAD)


def count_down(table: AnyTable, creature: AnyCreature) -> None:
    """Take a round off each of a creature's timed conditions, as its turn ends."""
    if creature.conditions and any(each.rounds for each in creature.conditions):
        _shorten(table, creature, 1, spared=count_from_now(table, creature))


def run_out(table: AnyTable, creature: AnyCreature, rounds: int | None = None) -> None:
    """Let some rounds of game time pass outside a fight: by default, enough to end all."""
    if longest := max((each.rounds or 0 for each in creature.conditions), default=0):
        _shorten(table, creature, rounds or longest)


def count_from_now(table: AnyTable, creature: AnyCreature) -> tuple[str, ...]:
    """Have all of a creature's conditions count its next turn. Return those that would not have."""
    fight = table.fight
    if fight is None or creature.id not in fight.uncounted:
        return ()
    others = {id: names for id, names in fight.uncounted.items() if id != creature.id}
    table.fight = replace(fight, uncounted=others)
    return fight.uncounted[creature.id]


def _leave_this_turn_uncounted(table: AnyTable, creature: AnyCreature, name: str) -> None:
    fight = table.fight
    if fight is None or creature.id in fight.done:
        return
    now = (slot.members for slot in fight.order if slot.key in fight.current)
    if any(creature.id in members for members in now):
        names = tuple(dict.fromkeys((*fight.uncounted.get(creature.id, ()), name)))
        table.fight = replace(fight, uncounted={**fight.uncounted, creature.id: names})


def _shorten(
    table: AnyTable, creature: AnyCreature, rounds: int, spared: tuple[str, ...] = ()
) -> None:
    left = tuple(
        each
        if each.rounds is None or each.name in spared
        else replace(each, rounds=max(0, each.rounds - rounds))
        for each in creature.conditions
    )
    table.put(replace(creature, conditions=left))
    for each in left:
        if each.rounds == 0:
            end(table, creature, each)


def end(table: AnyTable, creature: AnyCreature, condition: Condition) -> None:
    """End a condition's time. That revives nobody, and leaves the same from another giver."""
    rules, creature, name = table.rules, table.current(creature), condition.name
    others = tuple(held for held in creature.conditions if held != condition)
    if len(others) == len(creature.conditions):
        return
    if any(held.name == name for held in others):
        table.put(replace(creature, conditions=others))
        return
    wakes = rules.is_down(creature) and not rules.is_down(replace(creature, conditions=others))
    wounded = wakes and rules.health(creature).left <= 0
    if name == DEAD or (wounded and name == UNCONSCIOUS):
        table.put(replace(creature, conditions=(*others, Condition(name))))
        table.record(
            ConditionKept(table.ref(creature), name, "death" if name == DEAD else "wounds")
        )
        return
    lift(table, creature, name)
    if wounded:
        inflict(table, creature, UNCONSCIOUS)
