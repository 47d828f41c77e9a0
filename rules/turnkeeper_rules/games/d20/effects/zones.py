"""What zones and auras do to those who are in them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.actions import HeldBack
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import Placed
from turnkeeper_rules.core.map import positions, shapes, zones
from turnkeeper_rules.core.map.aiming import Aiming
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SOLID, SQUARE_FEET, Square
from turnkeeper_rules.core.model.state import Cause, Condition, Zone
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions import choosing, library
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Damage, Give, LayZone
from turnkeeper_rules.games.d20.actions.run import Run, is_for
from turnkeeper_rules.games.d20.actions.steps.hazards import Prime
from turnkeeper_rules.games.d20.combat import economy
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CONCENTRATING
from turnkeeper_rules.refusal import Refused

from . import apart, lasting, swallowing

_A_DAY = 14_400
_PRIMED = "primed zone"
_MOST_DICE = 100
_FAR = 30
"""Off a map, an aura of this many feet holds every foe."""


def act(table: D20Table, creature: D20Creature, moment: str, among: Iterable[Placed] = ()) -> None:
    """Have each zone that holds a creature act on it, if it does so at this moment."""
    if not (lying := among or [*zones.placed(table), *_auras(table, table.fighters)]):
        return
    if moment == "ending":
        lying = map(_with_fringe, lying)
    for placed, chosen, zone in _holding(table, creature, lying):
        owner, inured = table.creatures[placed.owner], _inured(chosen.name)
        causes = (held.cause for held in table.current(creature).conditions if held.name == inured)
        if not zone.steps or any(cause and cause.giver == owner.id for cause in causes):
            continue
        # Going in and out again in one turn costs nothing more. An import would change an id.
        apart_by = "zone" if chosen.action.once_per_turn else moment
        mark = economy.this_turn(table, f"{owner.name}'s {chosen.name} {apart_by}")
        is_step = moment == "entering" and "stepping" in zone.acts_on
        if is_step or (moment in zone.acts_on and economy.use_once(table, creature, mark)):
            table.record(Remark(table.ref(creature), f"is in the {placed.condition.name}."))
            run = Run(table, owner, chosen)
            _play(run, zone, creature)
            if zone.until_saved and not run.hit:
                cause = Cause(giver=owner.id, action=chosen.name)
                conditions.give(table, creature, Condition(inured, _A_DAY, cause=cause))


def act_for_owner(table: D20Table, owner: D20Creature, moment: str) -> None:
    """Have a creature's zones drift as its turn starts, and act on all who are in them."""
    in_the_fight = [table.current(owner)] if table.has_joined(owner) else []
    for placed in [*zones.placed(table), *_auras(table, in_the_fight)]:
        if placed.owner != owner.id or not (laid := _laid_by(table, placed)):
            continue
        if laid[1].drifts and moment == "owner starting":
            _drift(table, placed, laid[1].drifts)
        cause = placed.condition.cause
        if cause and placed.condition.name == _PRIMED and moment == "owner ending":
            grown = replace(cause, count=min(cause.count + 1, _MOST_DICE))
            lasting.change(table, owner, placed.condition, grown)
        for creature in list(table.creatures.values()) if moment in laid[1].acts_on else ():
            act(table, creature, moment, [placed])


def move(
    table: D20Table, owner: D20Creature, by: str, to: Square | None, targets: Sequence[D20Creature]
) -> None:
    """Move the zone that grants the action `by`: to a square, or else onto some creatures."""
    own = (p for p in zones.placed(table) if p.owner == owner.id and p.condition.cause)
    placed = next(
        (p for p in own if p.condition.cause and by in dict(p.condition.cause.grants)), None
    )
    laid = placed and _laid_by(table, placed)
    if not (placed and laid and (area := laid[0].action.placed_area)):
        raise Refused(f"{owner.name} has no zone that {by} moves.")
    if not (to or targets):
        raise Refused(f"{by} needs a square or a creature to move it to.")
    zone = replace(placed.zone, members=tuple(target.id for target in targets))
    if zone.squares:
        aiming = Aiming(table, owner, area._replace(range=area.range and limits.FEET))
        to = to or aiming.over(targets)
        aiming.require(to)
        far = SQUARE_FEET * int(np.abs(np.mean(zone.squares, axis=0).round() - to).max())
        if area.has_point and far > laid[1].movable:
            raise Refused(f"{to} is {far:,} ft from it, and it moves {laid[1].movable} ft.")
        aiming.land(to)
        covered = shapes.footprint(positions.require_map(table).terrain, area, aiming.here, to)
        squares = tuple((int(x), int(y)) for y, x in np.argwhere(covered))
        zone = replace(zone, squares=squares, members=())
    moved = _put(table, placed, zone)
    for target in targets[:1]:
        act(table, target, "ramming", [moved])
    for creature in list(table.creatures.values()):
        act(table, creature, "arriving", [moved])


def radiate(run: Run, feet: int, *, outwards: bool) -> None:
    """Give the wall just laid a fringe, on the side away from its owner or on the near side."""
    table, placed = run.table, _just_laid(run)
    here = positions.block_of(table, run.user)
    if not (placed and here and placed.zone.squares):
        return
    squares, terrain = np.array(placed.zone.squares), positions.require_map(table).terrain
    across = int(np.ptp(squares, axis=0).argmin())
    is_ahead = squares[:, across].mean() >= shapes.middle(here)[across]
    step = np.eye(2, dtype=int)[across] * (1 if is_ahead == outwards else -1)
    fringe = []
    for square in squares:
        for distance in range(1, feet // SQUARE_FEET + 1):
            at = Square(*(square + distance * step).tolist())
            if not terrain.holds(at) or terrain.at(at) in SOLID:
                break
            fringe.append((at.x, at.y))
    _put(table, placed, replace(placed.zone, fringe=tuple(dict.fromkeys(fringe))))


def _with_fringe(placed: Placed) -> Placed:
    zone = replace(placed.zone, squares=placed.zone.squares + placed.zone.fringe)
    return Placed(placed.owner, placed.condition, zone)


def prime(run: Run) -> None:
    """Have the zone just laid outlast its owner's concentration, so that it can then burst."""
    table = run.table
    for earlier in _primed(table):
        if earlier.owner == run.user.id:
            _burst(table, earlier)
    if (placed := _just_laid(run)) and (cause := placed.condition.cause):
        owner, new = table.current(run.user), Condition(_PRIMED, cause=replace(cause, held=False))
        kept = tuple(new if held == placed.condition else held for held in owner.conditions)
        table.put(replace(owner, conditions=kept))


def _primed(table: D20Table) -> list[Placed]:
    return [placed for placed in zones.placed(table) if placed.condition.name == _PRIMED]


def _is_held_back(table: D20Table, placed: Placed) -> bool:
    cause, borne = placed.condition.cause, table.creatures[placed.owner].conditions
    held = (c.cause.action for c in borne if c.name == CONCENTRATING and c.cause)
    return cause is not None and cause.action in held


def _burst(table: D20Table, placed: Placed) -> None:
    laid, cause = _laid_by(table, placed), placed.condition.cause
    caught = [c for c in table.creatures.values() if any(_holding(table, c, [placed]))]
    conditions.end(table, table.creatures[placed.owner], placed.condition)
    if not (laid and cause):
        return
    (chosen, zone), owner = laid, table.creatures[placed.owner]
    growth = (s for s in chosen.action.every_step if isinstance(s, Prime) and cause.count)
    extra = tuple(Damage(Formula.read(f"{cause.count}d{s.sides}"), s.type) for s in growth)
    table.record(Remark(table.ref(owner), f"lets {chosen.name} burst."))
    _play(Run(table, owner, chosen, extra=extra), zone, *caught)


def _just_laid(run: Run) -> Placed | None:
    own = (placed for placed in zones.placed(run.table) if placed.owner == run.user.id)
    return next(
        (p for p in own if p.condition.cause and p.condition.cause.action == run.chosen.name), None
    )


def _drift(table: D20Table, placed: Placed, feet: int) -> None:
    here = positions.block_of(table, table.creatures[placed.owner])
    if not (here and placed.zone.squares):
        return
    centre = Square(*np.mean(placed.zone.squares, axis=0).round().astype(int).tolist())
    end = shapes.line_away(here, Block.at(centre), feet // SQUARE_FEET)[-1]
    terrain = positions.require_map(table).terrain
    moved = (Square(x + end.x - centre.x, y + end.y - centre.y) for x, y in placed.zone.squares)
    squares = tuple(
        (at.x, at.y) for at in moved if terrain.holds(at) and terrain.at(at) not in SOLID
    )
    if squares:
        _put(table, placed, replace(placed.zone, squares=squares))
    else:
        conditions.end(table, table.creatures[placed.owner], placed.condition)


def _put(table: D20Table, placed: Placed, zone: Zone) -> Placed:
    owner, old = table.creatures[placed.owner], placed.condition
    new = replace(old, cause=old.cause and replace(old.cause, zone=zone))
    table.put(replace(owner, conditions=tuple(new if c == old else c for c in owner.conditions)))
    return Placed(owner.id, new, zone)


def _inured(action: str) -> str:
    return f"inured to {action.lower()}"[: limits.LABEL_LENGTH]


def _auras(table: D20Table, owners: Iterable[D20Creature]) -> Iterator[Placed]:
    """Yield the zones of passive actions. That of a hidden creature would give it away."""
    for owner in owners:
        for name, action in library.of(owner).auras.items():
            if action.area and not (owner.hidden or turns.is_beaten(table, owner)):
                feet = min(action.area.feet, limits.FEET)
                near = tuple(c.id for c in table.fighters if _is_near(table, owner, c, feet))
                condition = Condition(
                    f"{name} of {owner.name}", cause=Cause(giver=owner.id, action=name)
                )
                yield Placed(owner.id, condition, Zone(aura=feet, members=near))


def _is_near(table: D20Table, owner: D20Creature, other: D20Creature, feet: int) -> bool:
    """Rule on an aura off a map: a small one holds foes who fight hand to hand, or were hit."""
    if other.side == owner.side or positions.are_on_map(table, owner, other):
        return False
    was_hit = table.fight is not None and table.fight.hit_by.get(other.id) == owner.id
    return feet >= _FAR or was_hit or not choosing.chosen(other, None).action.is_ranged(None)


def settle(table: D20Table) -> None:
    """Give and end the conditions that last only while their bearers are in a zone."""
    if not lasting.caused(table):
        return
    swallowing.settle(table)
    lasting.tidy(table)
    while loose := [placed for placed in _primed(table) if not _is_held_back(table, placed)]:
        _burst(table, loose[0])
        lasting.tidy(table)
    placed = zones.placed(table)
    for creature in list(table.creatures.values()) if placed else ():
        for area, chosen, zone in _holding(table, creature, placed):
            given = (c.cause for c in creature.conditions if c.cause and not c.cause.zone)
            causes = {(cause.giver, cause.action, cause.until) for cause in given}
            is_given = (area.owner, chosen.name, "bearer leaves") in causes
            gifts = (Give(zone.inside),) if zone.inside else ()
            lasts = replace(
                zone, acts_on=(), steps=gifts if zone.acts_on else (*gifts, *zone.steps)
            )
            if not (is_given or _is_proof(table, creature, lasts)):
                owner = table.creatures[area.owner]
                _play(Run(table, owner, chosen, until="bearer leaves"), lasts, creature)


def _is_proof(table: D20Table, creature: D20Creature, zone: LayZone) -> bool:
    """Check for one who cannot take a zone's condition, and would be told so at every step."""
    names = (step.condition for step in zone.steps if isinstance(step, Give))
    is_full = len(creature.conditions) >= limits.CONDITIONS
    return is_full or all(defences.is_immune(table, creature, name) for name in names)


def _play(run: Run, zone: LayZone, *creatures: D20Creature) -> None:
    """Run a zone's steps. Nobody sent a command for this, so a refusal must not stop the fight."""
    try:
        run.is_lasting = True
        with run.table.attempt():
            run.play(zone.steps, creatures)
    except Refused as refusal:
        if zone.acts_on:
            run.table.record(HeldBack.of(run.table, run.user, refusal))


def _holding(
    table: D20Table, creature: D20Creature, among: Iterable[Placed]
) -> Iterator[tuple[Placed, Named, LayZone]]:
    for placed in among:
        if not (laid := _laid_by(table, placed)):
            continue
        (chosen, zone), owner = laid, table.creatures[placed.owner]
        creature, action = table.current(creature), chosen.action
        is_spared = creature.id == owner.id and action.harms and placed.zone.aura is not None
        is_open = is_for(action, owner, creature) and not creature.has(DEAD)
        is_open = is_open and not (apart.is_absent(creature) or creature.has(apart.ENCLOSED))
        is_open = is_open and not (placed.zone.aura is not None and apart.is_absent(owner))
        if is_open and not is_spared and zones.holds(table, placed, creature):
            yield placed, chosen, zone


def _laid_by(table: D20Table, placed: Placed) -> tuple[Named, LayZone] | None:
    """Return None if the zone has ended, or its action has been deleted or rewritten."""
    owner, cause = table.creatures.get(placed.owner), placed.condition.cause
    if not (owner and cause):
        return None
    own = library.of(owner)
    is_there = owner.has(placed.condition.name) or cause.action in own.auras
    action = own.get(cause.action) if is_there else None
    zone = action.steps[0] if action and action.steps else None
    return (Named(cause.action, action), zone) if action and isinstance(zone, LayZone) else None
