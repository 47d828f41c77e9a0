"""Summoned creatures.

A summoner bears a condition that says what it commands. Those creatures exist only while it is in
a fight, so they never join the roster. They are made and removed between deeds, never during one.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import count, islice

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions, fights, naming
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import editing, growth, positions
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import SUMMONED as NO_SIDE
from turnkeeper_rules.core.model.state import Cause, Condition, Effect
from turnkeeper_rules.games.d20.actions.steps.beings import HARMLESS, UNRULY
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.terms import SIZES
from turnkeeper_rules.refusal import Refused

from . import bearing
from .facts import Situation

SUMMONED, UNBOUND = "summoned", "unbound"
MOST = 40
"""Of one summoning."""
_LEAST_TO_SPLIT = 10


def name_for(form: str) -> str:
    return f"master of {form.lower()}"[: limits.LABEL_LENGTH]


def kept_by(summoner: D20Creature) -> list[tuple[Condition, Cause]]:
    return [(c, c.cause) for c in summoner.conditions if c.cause and c.cause.form and c.cause.count]


def missing(table: D20Table, summoner: D20Creature, cause: Cause) -> int:
    """Return how many of a summoning are yet to appear."""
    here = sum(_is_alike(_bond(creature), cause) for creature in table.fighters)
    return 0 if summoner.hidden or summoner.has(DEAD) else cause.count - here


def call(table: D20Table, summoner: D20Creature, cause: Cause, sheet: Sheet, number: int) -> None:
    """Bring creatures into the fight, on their summoner's side, with one turn for them all."""
    assert cause.form is not None
    ids = new_ids(table, summoner, number)
    effect = Effect(modifiers=("no attacks",)) if cause.manner == HARMLESS else None
    bond = Condition(SUMMONED, effect=effect, cause=replace(cause, held=False, count=0))
    fights.share_a_turn(table, ids)
    names = naming.for_newcomers(table, cause.form, len(ids), hidden=False) if ids else []
    for id, name in zip(ids, names, strict=True):
        made = sheets.create(table, id, name, {**sheet.stats, "hp": sheet.hp}, side=summoner.side)
        fights.join(table, replace(made, true_side=NO_SIDE, conditions=(bond,)))


def split(table: D20Table, creature: D20Creature, kinds: Iterable[str]) -> None:
    """Make two of one that such damage divides, each a size smaller and with half its HP."""
    splits = (bearing.flagging(Situation(table, creature), f"splits on {kind}") for kind in kinds)
    if not table.in_combat(creature) or not any(splits):
        return
    creature, sizes = table.current(creature), list(SIZES)
    sheet, size = creature.sheet, sizes.index(str(creature.sheet.stats.get("size", "medium")))
    if sheet.hp < _LEAST_TO_SPLIT or size < sizes.index("medium"):
        return
    for id in new_ids(table, creature, 1):
        stats = {**sheet.stats, "size": sizes[size - 1]}
        half = table.set_sheet(
            creature, replace(sheet, hp=sheet.hp // 2, max_hp=sheet.hp // 2, stats=stats)
        )
        growth.follow_sheet(table, creature)
        table.record(Remark(table.ref(half), "splits in two."))
        [name] = naming.for_newcomers(table, naming.given_name(half), 1, hidden=half.hidden)
        fights.share_a_turn(table, [fights.require_fight(table).leaders.get(half.id, half.id), id])
        fights.join(table, twin := replace(half, id=id, name=name, items=(), conditions=()))
        place_near(table, twin, half)


def new_ids(table: D20Table, maker: D20Creature, number: int) -> list[str]:
    """Derive ids for as many newcomers as the fight has room for. They are shaped like any id."""
    fight = fights.require_fight(table)
    seed = f"{maker.id} {fight.turn} {fight.members}"
    ids = (sha256(f"{seed} {index}".encode()).hexdigest()[:16] for index in count())
    room = limits.CREATURES_IN_A_FIGHT - len(fight.members)
    return list(islice((id for id in ids if id not in table.creatures), min(number, room)))


def place_near(table: D20Table, creature: D20Creature, other: D20Creature) -> None:
    """Put a creature on the nearest free square. With no room, it fights from off the map."""
    token = table.board.tokens.get(other.id)
    if token and not positions.is_on_map(table, creature):
        with suppress(Refused):
            # Asking for two gets the nearest room, where one would need that very square.
            sizes = [table.rules.squares_across(creature.sheet), 1]
            positions.put(table, creature, editing.free_tokens(table, token.at, sizes)[0])


def release(table: D20Table) -> None:
    """Stop those whose summoning has ended. The unruly stay, and turn on everyone."""
    for creature, bond in list(_bound(table)):
        summoner = table.creatures.get(bond.giver)
        is_here = summoner is not None and table.has_joined(summoner)
        if summoner and is_here and any(_is_alike(bond, kept) for _, kept in kept_by(summoner)):
            continue
        conditions.lift(table, creature, SUMMONED, quietly=True)
        if is_here and bond.manner == UNRULY and not creature.has(DEAD):
            table.put(replace(table.current(creature), side=UNBOUND))
            table.record(Remark(table.ref(creature), "breaks free, and turns hostile."))
        else:
            send_back(table, creature)


def send_back(table: D20Table, creature: D20Creature) -> None:
    """Take a summoned creature out of play at once. `settle` then removes it."""
    creature = table.current(creature)
    if not creature.has(DEAD):
        table.put(replace(creature, conditions=(*creature.conditions, Condition(DEAD))))


def settle(table: D20Table) -> None:
    for creature in table.fighters:
        if creature.true_side == NO_SIDE and creature.has(DEAD):
            fights.leave(table, table.current(creature))
    for creature, bond in _bound(table):
        if summoner := table.creatures.get(bond.giver):
            place_near(table, creature, summoner)


def leave_fight(table: D20Table, creature: D20Creature) -> None:
    """Count a loss. When a fight ends, the summoner has left first, and loses nobody."""
    bond = _bond(creature)
    summoner = table.creatures.get(bond.giver) if bond else None
    for condition, cause in kept_by(summoner) if summoner and table.has_joined(summoner) else ():
        if summoner and _is_alike(bond, cause):
            count_off(table, summoner, condition)


def count_off(table: D20Table, bearer: D20Creature, condition: Condition) -> None:
    """Take one off what a condition counts, and end it at none."""
    assert condition.cause is not None
    if (left := condition.cause.count - 1) <= 0:
        conditions.end(table, bearer, condition)
        return
    bearer, fewer = table.current(bearer), replace(condition.cause, count=left)
    borne = (replace(c, cause=fewer) if c == condition else c for c in bearer.conditions)
    table.put(replace(bearer, conditions=tuple(borne)))


def _bound(table: D20Table) -> Iterator[tuple[D20Creature, Cause]]:
    return ((c, bond) for c in table.fighters if c.true_side and (bond := _bond(c)))


def _bond(creature: D20Creature) -> Cause | None:
    return next((held.cause for held in creature.conditions if held.name == SUMMONED), None)


def _is_alike(bond: Cause | None, kept: Cause) -> bool:
    key = kept.giver, kept.action, kept.form
    return bond is not None and (bond.giver, bond.action, bond.form) == key
