"""Texts and loot, as the party comes upon them."""

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear import item_lists, loot, pile
from turnkeeper_rules.core.map import fog, positions
from turnkeeper_rules.core.map.events import Walked
from turnkeeper_rules.core.map.squares import Block, filled_with, mask_of
from turnkeeper_rules.core.model.maps import SOLID
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Stock, Used
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import lookout, residents, stocked
from .stock_events import LootFound, PlaceDescribed, StockFailed


def describe_places(table: AnyTable) -> None:
    """Post the text of each place that the party has seen for the first time."""
    seen = fog.in_view(table, on_the_way=True)
    for stock in lookout.touching(table, seen, Used.TEXT):
        if stock.text:
            part = stocked.block_of(stock).slices
            floor = ~filled_with(positions.require_map(table).terrain, SOLID)[part]
            # To see a room's door is not to see the room, unless the text is about the door.
            if seen[part][floor].any() or not floor.any():
                stocked.use(table, stock, Used.TEXT)
                table.record(PlaceDescribed(stock.text))


def lay_out_loot(table: AnyTable) -> None:
    """Put on the pile the loot of each unguarded place that someone is in, or has just crossed."""
    visits = lookout.party(table)
    party = {member.id: member for member, _ in visits}
    for walk in table.events:
        if isinstance(walk, Walked) and walk.who.id in party:
            visits += [(party[walk.who.id], Block.at(square)) for square in walk.path]
    trodden = mask_of(positions.require_map(table).terrain, (block for _, block in visits))
    for stock in lookout.touching(table, trodden, Used.LOOT):
        if stock.loot and not _is_guarded(table, stock):
            finder = next(who for who, at in visits if at.overlaps(stocked.block_of(stock)))
            stocked.use(table, stock, Used.LOOT)
            _lay_out(table, stock, finder)


def _is_guarded(table: AnyTable, stock: Stock) -> bool:
    if stock.monsters and Used.MONSTERS not in stocked.used(table, stock):
        return True
    own = (m for m in residents.waiting(table) if table.board.residents[m.id].place == stock.number)
    near = (*own, *residents.in_view(table))
    foes = [m for m in near if residents.mood_of(table, m) not in ("asleep", "peaceful")]
    foes += [fighter for fighter in table.fighters if fighter.side != PARTY and not fighter.hidden]
    return any(turns.is_standing(table, foe) for foe in foes)


def _lay_out(table: AnyTable, stock: Stock, finder: AnyCreature) -> None:
    if table.rules.gear is None:
        table.record(LootFound(table.ref(finder), stock.loot))
        return
    try:
        with table.attempt():
            table.record(LootFound(table.ref(finder)))
            items = item_lists.parse(stock.loot)
            loot.lay_out(table, items, item_lists.Traits(), pile.place_of(table, finder))
    except Refused as reason:
        table.record(LootFound(table.ref(finder), stock.loot))
        table.record(StockFailed(str(stocked.block_of(stock)), f"the loot. {reason}"))
