"""What follows when the party comes upon stock. None of it refuses the caller's command."""

from collections.abc import Sequence
from itertools import cycle

from turnkeeper.play.campaign import bestiary
from turnkeeper.play.combat import encounters
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import new_id
from turnkeeper_rules.core.combat import fights, naming
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.dungeon import finds, lookout, residents, rousing, stocked
from turnkeeper_rules.core.dungeon.stock_events import StockFailed
from turnkeeper_rules.core.map import fog, positions
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.state import FOES, PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Resident, Stock, Used
from turnkeeper_rules.refusal import Refused


async def settle(context: PlayContext) -> None:
    """Post texts, bring monsters to life and lay out loot, as a step has left the party."""
    table = context.table
    if not (stocked.every(table) or table.board.residents) or table.pause:
        return
    finds.describe_places(table)
    for stock in lookout.lairs_among(table, fog.in_view(table)):
        await _bring_to_life(context, stock)
    if table.board.residents:
        fog.update(table)
        if roused := rousing.react(table):
            try:
                with table.attempt():
                    _fight(context, roused)
            except Refused as reason:
                context.announce(f"⚠️ {roused[0].name} could not fight. {reason}", gm_only=True)
    finds.lay_out_loot(table)


def disturb(context: PlayContext, id: str) -> None:
    """Start a fight with a monster that would have started none, and with its neighbours."""
    table = context.table
    _require_a_stake(context)
    if table.pause:
        raise Refused("The fight waits for an answer. See it with /encounter show.")
    if not (target := [monster for monster in residents.in_view(table) if monster.id == id]):
        raise Refused("That monster is out of sight, or already in the fight.")
    _fight(context, residents.with_neighbours(table, target))


def sneak(context: PlayContext) -> None:
    _require_a_stake(context)
    rousing.toggle_sneaking(context.table)


def call_in_view(context: PlayContext) -> None:
    """Bring the residents that the party sees into a fight that someone has chosen to open."""
    table = context.table
    rousing.call_in(table, residents.with_neighbours(table, residents.in_view(table)))


def _require_a_stake(context: PlayContext) -> None:
    positions.require_map(context.table)
    party = (member for member, _ in lookout.party(context.table))
    if not (context.is_gm or any(map(context.owns, party))):
        raise Refused("That is for those with a character on the map.")


async def _bring_to_life(context: PlayContext, stock: Stock) -> None:
    table = context.table
    stocked.use(table, stock, Used.MONSTERS)
    with context.in_the_gms_stead():
        entries = await bestiary.entries(context)
    posts = cycle(lookout.posts(table, stock))
    for band in stock.monsters:
        orders, resident = (
            await bestiary.orders_of(context, band.name),
            Resident(stock.number, band.mood),
        )
        try:
            if (name := entries.spelled(band.name)) is None:
                raise Refused("The bestiary no longer has it.")
            for own_name in naming.for_newcomers(table, name, band.count, hidden=True):
                with table.attempt():
                    made = sheets.create(
                        table, new_id(), own_name, entries[name], side=FOES, hidden=True
                    )
                    made = bestiary.hand_down(context, made, orders)
                    rousing.settle_in(table, made, next(posts), resident)
        except Refused as reason:
            table.record(StockFailed(str(stocked.block_of(stock)), f"{band}. {reason}"))


def _fight(context: PlayContext, monsters: Sequence[AnyCreature]) -> None:
    """Open and begin a fight with the party on the map, or add to the one that is here."""
    table = context.table
    if context.encounter:
        rousing.call_in(table, monsters)
        return
    with context.in_the_gms_stead():
        encounters.start(context, None)
        for member, _ in positions.everyone(table):
            if member.side == PARTY and not (member.has(DEAD) or table.has_joined(member)):
                fights.join(table, table.current(member))
        rousing.call_in(table, monsters)
        encounters.begin(context)
