"""What a wandering check meets. While the players lead, it starts its own fight."""

from functools import partial

from turnkeeper.play.combat import encounters
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.map.placing import Spot
from turnkeeper.store.records import Character
from turnkeeper_rules.core.combat import fights, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import doors, fog, paths, positions, squares
from turnkeeper_rules.core.model.options import PLAYERS_LEAD
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.random_tables.events import RandomTableRolled
from turnkeeper_rules.refusal import Refused

from .fights import add_monsters
from .rolling import roll_for_gm

_DISTANCES = (25, 15, 5, 0)
"""Feet. Monsters appear beyond the first of these for which the party sees a free square."""


async def meet(context: PlayContext, table_name: str) -> None:
    """Roll the table for the GM. Like that roll, the fight never refuses the caller's command."""
    await roll_for_gm(context, table_name)
    if not context.table.option(PLAYERS_LEAD):
        return
    rolled = context.table.events[-1]
    if isinstance(rolled, RandomTableRolled) and rolled.monsters:
        try:
            with context.table.attempt(), context.in_the_gms_stead():
                await _fight(context, rolled)
            return
        except Refused as reason:
            context.announce(f"⚠️ Its fight did not start. {reason}", gm_only=True)
    context.announce("No fight comes of it, and the party can go on.")


async def _fight(context: PlayContext, rolled: RandomTableRolled) -> None:
    """Open and begin a fight, or bring the monsters into the one that is here."""
    table, is_new = context.table, context.encounter is None
    if is_new:
        party = _those_who_met_it(context)
        encounters.start(context, None)
        for member in party:
            fights.join(table, table.current(member))
    earlier = {fighter.id for fighter in table.fighters}
    await add_monsters(context, rolled, partial(_in_view, context))
    # Fog holds back those who are off the map, and no GM is here to show them.
    arrived = (fighter for fighter in table.fighters if fighter.id not in earlier)
    if unplaced := [new for new in arrived if new.hidden and not positions.is_on_map(table, new)]:
        turns.reveal(table, *unplaced)
    if is_new:
        encounters.begin(context)


def _those_who_met_it(context: PlayContext) -> list[AnyCreature]:
    """List the living whom this step has moved on or, if it moved none, all the party here."""
    moved = {now.id for was, now in context.records.changes(Character) if was != now}
    present = context.table.creatures.values()
    party = [member for member in present if member.side == PARTY and not member.has(DEAD)]
    return [member for member in party if member.id in moved] or party


def _in_view(context: PlayContext) -> Spot | None:
    """Find where monsters step into the party's view: at a corner, a door or its light's edge.

    Failing those, it is any free square that the party can see and walk to.
    """
    table = context.table
    placed = positions.everyone(table) if table.map else []
    scout = next((c for c, _ in placed if c.side == PARTY and table.has_joined(c)), None)
    if scout is None:
        return None
    terrain = positions.require_map(table).terrain
    start, seen = positions.require_token(table, scout).at, fog.in_sight(table)
    routes = paths.routes(terrain, 1, start)
    free = seen & ~squares.mask_of(terrain, (block for _, block in placed))
    ways_in = paths.routes(doors.open_but(terrain, ()), 1, start)
    for feet in _DISTANCES:
        lair = ways_in.nearest(~seen & ~ways_in.within(feet))
        way = ways_in.path_to(lair) if lair else ()
        if shown := [at for at in way if free[at.y, at.x] and routes.reaches(at)]:
            return Spot(shown[-1], None)
    found = (routes.nearest(free & ~routes.within(feet)) for feet in _DISTANCES)
    return next((Spot(square, None) for square in found if square), None)
