"""Use cases: saving a map under a name, going to one, taking stairs, and leaving."""

from dataclasses import dataclass, replace

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals import proposing
from turnkeeper.play.proposals.actions import GroupAction, ids
from turnkeeper.store.records import SavedBoard, SavedMap
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import passages, positions, squares
from turnkeeper_rules.core.map.events import MapChanged, MapEdited, SetOff
from turnkeeper_rules.core.map.passages import Flight
from turnkeeper_rules.core.model.maps import SOLID
from turnkeeper_rules.core.model.options import PLAYERS_LEAD
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Stairs
from turnkeeper_rules.core.parsing.names import clean, fold, pick
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import crossing

MOST_SAVED = 100


@dataclass(frozen=True)
class _Crossing(GroupAction):
    def set_off(
        self, context: PlayContext, to: Stairs | None, flight: Flight | None = None
    ) -> None:
        if context.encounter:
            raise Refused("There is a fight here. That has to wait until it has ended.")
        # The fallen and the captive go where the party does.
        group = ids([*self.group(context), *passages.visitors(context.table)])
        context.record(SetOff(tuple(dict.fromkeys(group)), to, flight and flight[0]))


@dataclass(frozen=True)
class TakeStairs(_Crossing, kind="stairs"):
    def summary(self, context: PlayContext) -> str:
        return "take the stairs"

    def play(self, context: PlayContext) -> None:
        flight = _require_stairs(context)
        self.set_off(context, flight[1], flight)


@dataclass(frozen=True)
class Enter(_Crossing, kind="enter_map"):
    name: str

    def summary(self, context: PlayContext) -> str:
        return f"go to {self.name}"

    def check_for_players(self, context: PlayContext) -> None:
        super().check_for_players(context)
        if passages.party_on(context.table):
            raise Refused("The party is on a map already. Find its stairs, or use /map leave.")

    def play(self, context: PlayContext) -> None:
        self.set_off(context, Stairs(self.name))


@dataclass(frozen=True)
class Leave(_Crossing, kind="leave_map"):
    def summary(self, context: PlayContext) -> str:
        return "leave the map"

    def play(self, context: PlayContext) -> None:
        _require_saved(context)
        self.set_off(context, None)


async def save(context: PlayContext, name: str, entrance: str | None) -> None:
    """Name the map here. Unless it is in use, put it aside until the party goes there."""
    context.require_gm("save a map")
    table, battle_map, name = context.table, positions.require_map(context.table), clean(name)
    others = [saved for saved in await crossing.saved_maps(context) if saved is not table.saved_map]
    if crossing.find(others, name):
        raise Refused(f"A map is saved as {quote(name)} already. /map clear can remove it.")
    if len(others) >= MOST_SAVED:
        raise Refused(f"A campaign keeps {MOST_SAVED} saved maps. Remove one with /map clear.")
    way_in = squares.read_square(entrance) if entrance else battle_map.entrance
    if entrance and way_in:
        squares.require_on_map(battle_map.terrain, way_in)
        if battle_map.terrain.at(way_in) in SOLID:
            raise Refused(f"Nobody can stand at {way_in}. Name a free square.")
    table.map = replace(battle_map, name=name, is_saved=True, entrance=way_in)
    if context.encounter or passages.party_on(table):
        context.record(MapEdited(f"Saved as {name}. It will stay as the party leaves it."))
        return
    crossing.put_aside(context)
    ways = "with /map go, by stairs, or by travelling to a place of that name"
    context.record(MapEdited(f"Saved as {name}, and put aside. The party gets there {ways}."))
    context.record(MapChanged("cleared"))


async def within_reach(context: PlayContext) -> dict[str, SavedMap]:
    """Return by name the maps that the caller can go to. Players know those left at their place."""
    every = await crossing.saved_maps(context)
    if not context.is_gm:
        boards = (await context.records.read(SavedBoard)).values()
        left_in = {stored.map_id: stored.board.left_in or "" for stored in boards}
        places = {fold(passages.place_of(context.table, member)) for member in _party(context)}
        every = [s for s in every if places & {fold(left_in[s.id]), fold(s.map.name)}]
    return {saved.map.name: saved for saved in every}


async def go(context: PlayContext, name: str | None = None) -> None:
    """Go to a saved map or, with no name, take the stairs that one of the party stands on."""
    what = "take the party to another map"
    if not context.table.option(PLAYERS_LEAD):
        context.require_gm(what)
    if name is None:
        _, stairs = _require_stairs(context)
        there = crossing.find(await crossing.saved_maps(context), stairs.map)
        if there is None:
            raise Refused("These stairs lead to no map yet. The GM can use /map save.")
        _require_saved(context)
        action: _Crossing = TakeStairs(ids(passages.party_on(context.table)))
    else:
        known = await within_reach(context)
        if not known:
            raise Refused("There is no saved map to go to from here.")
        there = known[pick(name, known, "saved map")]
        action = Enter(ids(_party(context)), there.map.name)
    if not action.who:
        raise Refused("Nobody is here to go. Use /character create.")
    await crossing.require_free(context, there, action.who)
    proposing.lead(context, what, lambda _: action)


def leave(context: PlayContext) -> None:
    def choose(context: PlayContext) -> Leave:
        positions.require_map(context.table)
        if not (party := passages.party_on(context.table)):
            raise Refused("The party is not on the map.")
        return Leave(ids(party))

    proposing.lead(context, "take the party off the map", choose)


def _party(context: PlayContext) -> list[AnyCreature]:
    """List those on the map or, if none are, those at the caller's place."""
    table = context.table
    if placed := passages.party_on(table):
        return placed
    present = [c for c in lookup.present(context) if c.side == PARTY and not c.hidden]
    party = context.onlookers([c for c in present if not turns.is_slain(table, c)])
    leaders = [member for member in party if context.owns(member)] or party
    return [c for c in party if passages.place_of(table, c) == passages.place_of(table, leaders[0])]


def _require_stairs(context: PlayContext) -> Flight:
    if flight := passages.stairs_here(context.table):
        return flight
    raise Refused("Nobody stands on stairs that lead anywhere. To go to a saved map, name it.")


def _require_saved(context: PlayContext) -> None:
    if not positions.require_map(context.table).is_saved:
        raise Refused("There would be no way back to this map. The GM has to /map save it first.")
