"""What ends an effect, apart from its rounds: turns, saves, concentration and distance."""

from collections.abc import Iterator

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import positions, zones
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import Cause, Condition, End
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CONCENTRATING

from .conditions import flags, flags_of
from .facts import held_by
from .vocabulary import ENDS_ON_FALLING, ENDS_ON_LETTING_GO

_A_MINUTE = 10


def caused(table: D20Table) -> list[tuple[D20Creature, Condition, Cause]]:
    return [
        (creature, condition, condition.cause)
        for creature in table.creatures.values()
        for condition in creature.conditions
        if condition.cause
    ]


def concentrate(table: D20Table, caster: D20Creature, action: str, rounds: int | None) -> None:
    """Start concentrating, which ends whatever was held before."""
    conditions.lift(table, caster, CONCENTRATING)
    caster, cause = table.current(caster), Cause(giver=caster.id, action=action)
    held = Condition(CONCENTRATING, rounds and rounds + turns.is_up(table, caster), cause=cause)
    table.put(replace(caster, conditions=(*caster.conditions, held)))


def tie_concentration(table: D20Table, caster: D20Creature) -> None:
    """From now on, have a concentration end with the last thing that it holds."""
    for condition in table.current(caster).conditions:
        if condition.name == CONCENTRATING and condition.cause:
            change(table, caster, condition, replace(condition.cause, held=True))
    tidy(table)


def start_turn(table: D20Table, creature: D20Creature) -> None:
    armed: dict[End | None, End] = {
        "giver next ends": "giver ends",
        "bearer next ends": "bearer ends",
    }
    for bearer, condition, cause in _timed_by(table, creature):
        if cause.until in armed:
            change(table, bearer, condition, replace(cause, until=armed[cause.until]))
        elif cause.until in ("giver starts", "bearer starts"):
            conditions.end(table, bearer, condition)
    tidy(table)


def end_turn(table: D20Table, creature: D20Creature) -> None:
    for bearer, condition, cause in _timed_by(table, creature):
        if cause.until in ("giver ends", "bearer ends"):
            conditions.end(table, bearer, condition)
    tidy(table)


def end_flagged(table: D20Table, creature: D20Creature, flag: str) -> None:
    for condition in table.current(creature).conditions:
        if flags(creature, condition, flag):
            conditions.end(table, creature, condition)


def leave_fight(table: D20Table, creature: D20Creature) -> None:
    """End what lasts a minute or less, and what hangs on the turns of one who is leaving."""
    for bearer, condition, cause in caused(table):
        is_brief = cause.until is not None or 0 < (condition.rounds or 0) <= _A_MINUTE + 1
        hangs_on_it = cause.giver == creature.id and (cause.until or "").startswith("giver")
        is_kept_up = (
            cause.held
            or cause.escape
            or cause.zone
            or flags(bearer, condition, "ends out of reach")
        )
        is_gone = creature.is_monster and creature.id in (cause.giver, bearer.id) and is_kept_up
        if (bearer.id == creature.id and is_brief) or hangs_on_it or is_gone:
            conditions.end(table, bearer, condition)
    tidy(table)


def tidy(table: D20Table) -> None:
    """End each effect whose cause has gone. One ending may bring on the next."""
    while ended := next(_lapsed(table), None):
        conditions.end(table, *ended)
    for bearer in table.elsewhere:
        if bearer.conditions and bearer.id not in table.creatures:
            _release(table, bearer)


def _release(table: D20Table, bearer: D20Creature) -> None:
    """Free one who is at another table from what nobody here concentrates on any longer."""
    kept = tuple(held for held in bearer.conditions if not _is_no_longer_held(table, held.cause))
    if kept != bearer.conditions:
        after = table.put(replace(bearer, conditions=kept))
        for name in dict.fromkeys(held.name for held in bearer.conditions):
            if not after.has(name):
                table.record(conditions.ConditionLost(table.ref(after), name))


def _is_no_longer_held(table: D20Table, cause: Cause | None) -> bool:
    giver = table.creatures.get(cause.giver) if cause and cause.held else None
    return giver is not None and not giver.has(CONCENTRATING)


def _timed_by(table: D20Table, creature: D20Creature) -> list[tuple[D20Creature, Condition, Cause]]:
    return [
        (bearer, condition, cause)
        for bearer, condition, cause in caused(table)
        if cause.until
        if creature.id == (cause.giver if cause.until.startswith("giver") else bearer.id)
    ]


def change(table: D20Table, bearer: D20Creature, condition: Condition, cause: Cause) -> None:
    bearer, changed = table.current(bearer), replace(condition, cause=cause)
    borne = tuple(changed if held == condition else held for held in bearer.conditions)
    table.put(replace(bearer, conditions=borne))


def _lapsed(table: D20Table) -> Iterator[tuple[D20Creature, Condition]]:
    if not (here := caused(table)):
        return
    held = {
        (condition.name == CONCENTRATING, condition.cause.giver, condition.cause.action)
        for creature in table.everyone
        for condition in creature.conditions
        if condition.cause and (condition.cause.held or condition.name == CONCENTRATING)
        if not (creature.hidden and _was_caught_unseen(table, creature, condition.cause))
    }
    for bearer, condition, cause in here:
        flagged = flags_of(condition, library.of(bearer).edition)
        other_half = condition.name != CONCENTRATING, cause.giver, cause.action
        if (
            (cause.held and (other_half not in held or bearer.has(DEAD)))
            or (cause.tied_to and not _bears(bearer, cause.tied_to, cause.giver))
            or (cause.zone and _is_off_its_map(table, bearer, cause))
            or (cause.until == "bearer leaves" and not _is_inside(table, bearer, cause))
            or (ENDS_ON_FALLING in flagged and _is_out_cold(table, bearer))
            or (ENDS_ON_LETTING_GO in flagged and not held_by(table, bearer))
            or ("ends out of reach" in flagged and _has_let_go(table, bearer, cause))
        ):
            yield bearer, condition


def _is_out_cold(table: D20Table, creature: D20Creature) -> bool:
    return table.rules.is_down(creature) or creature.has(conditions.ASLEEP)


def _was_caught_unseen(table: D20Table, bearer: D20Creature, cause: Cause) -> bool:
    """A hidden bearer must not keep up a player's area, which would show that it is there."""
    giver = table.creatures.get(cause.giver)
    if giver is None or giver.is_monster or giver.id == bearer.id:
        return False
    action = library.of(giver).get(cause.action)
    return action is not None and action.area is not None


def _bears(creature: D20Creature, name: str, giver: str) -> bool:
    causes = (held.cause for held in creature.conditions if held.name == name)
    return any(cause is None or cause.giver == giver for cause in causes)


def _is_off_its_map(table: D20Table, owner: D20Creature, cause: Cause) -> bool:
    if cause.zone and cause.zone.squares:
        return not positions.is_on_map(table, owner)
    return owner.has(DEAD)


def _is_inside(table: D20Table, bearer: D20Creature, cause: Cause) -> bool:
    return any(
        zones.holds(table, placed, bearer)
        for placed in zones.placed(table)
        if placed.condition.cause
        if (placed.owner, placed.condition.cause.action) == (cause.giver, cause.action)
    )


def _has_let_go(table: D20Table, bearer: D20Creature, cause: Cause) -> bool:
    holder = table.creatures.get(cause.giver)
    if holder is None or turns.is_out(table, holder):
        return True
    action = library.of(holder).get(cause.action)
    reach = action.farthest if action else SQUARE_FEET
    return reach is not None and (positions.distance(table, holder, bearer) or 0) > reach
