"""Use cases: the GM stocks a map. Players are told nothing of any of this."""

from collections.abc import Collection

from turnkeeper.play.campaign import bestiary
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.random_tables import library
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.dungeon import contents, preparing, stocked
from turnkeeper_rules.core.dungeon.contents import Contents
from turnkeeper_rules.core.map import positions, squares
from turnkeeper_rules.core.map.events import MapEdited
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.maps import BattleMap
from turnkeeper_rules.core.model.options import MONSTERS, PLAYERS_LEAD
from turnkeeper_rules.core.model.stock import Stock
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.random_tables import rolling
from turnkeeper_rules.core.random_tables.events import RandomTableRolled
from turnkeeper_rules.core.wording import counted, listing, quote, shorten
from turnkeeper_rules.refusal import Refused

_ALL, _NOTES = "all", "notes"
_MOST_TOLD = 5


async def stock(
    context: PlayContext, at: str, given: Contents, table_name: str | None = None
) -> None:
    """Stock some blocks, `all` of an imported dungeon's rooms, or its `notes` as texts."""
    context.require_gm("stock the map")
    table, battle_map = context.table, positions.require_map(context.table)
    if fold(at) == _NOTES and (table_name or given != Contents()):
        raise Refused("“notes” goes with no other option. It turns the map's notes into texts.")
    if fold(at) != _NOTES and not table_name and given == Contents():
        raise Refused("Give a text, monsters, loot, a trap's damage, stairs, or a table to roll.")
    names, before = [*await bestiary.entries(context)], stocked.every(table)
    blocks, remarks = _blocks(battle_map, at), []
    if table_name:
        remarks += await _roll(context, blocks, table_name, names)
    for block in blocks:
        preparing.fill(table, block, given, names)
    if fold(at) == _NOTES:
        preparing.post_notes(table)
    elif fold(at) == _ALL and battle_map.notes:
        remarks.append("/map stock at:notes adds the map's notes as texts.")
    changed = [place for place in stocked.every(table) if place not in before]
    usual = "auto" if table.option(PLAYERS_LEAD) else MONSTERS.default
    waits_for_gm = table.settings.get(MONSTERS.name, usual) == "gm"
    if waits_for_gm and any(place.monsters for place in changed):
        remarks.append("For the bot to play monsters: /campaign set option:monsters value:auto.")
    if len(blocks) == 1 and len(changed) < 2:
        changed = [stocked.at(table, blocks[0])]
    context.record(MapEdited(" ".join((_summary(context, changed), *remarks))))


def find(context: PlayContext, at: str) -> Stock:
    context.require_gm("see what is stocked")
    block = squares.as_block(at)
    if found := next(
        (place for place in stocked.every(context.table) if place.bounds == block), None
    ):
        return found
    raise Refused(f"Nothing is stocked at {at} any more. See /map rooms.")


async def change(context: PlayContext, at: str, given: Contents) -> None:
    """Apply a form, in which a part that was left as it was must stay used up."""
    was = vars(preparing.in_words(find(context, at)))
    edits = {part: words for part, words in vars(given).items() if words not in (None, was[part])}
    if "damage" in edits and not edits["damage"]:
        edits.pop("save", None)
    if not edits:
        raise Refused("That changes nothing.")
    await stock(context, at, Contents(**edits))


def remove(context: PlayContext, at: str) -> None:
    place = find(context, at)
    stocked.put(context.table, Stock(number=place.number, bounds=place.bounds))
    context.record(MapEdited(f"The stock at {at} is gone. /undo brings it back."))


def _blocks(battle_map: BattleMap, at: str) -> list[Block]:
    if fold(at) == _NOTES:
        return []
    if fold(at) == _ALL:
        if not battle_map.rooms:
            raise Refused("Only a Watabou dungeon has its rooms marked. List blocks: B2:E4, G2:I4.")
        return [Block(*room) for room in battle_map.rooms]
    if len(parts := squares.listed(at)) > limits.STOCKED_PLACES:
        raise Refused(f"A map holds {limits.STOCKED_PLACES} stocked places.")
    return [*dict.fromkeys(squares.read_block(battle_map.terrain, part) for part in parts)]


async def _roll(
    context: PlayContext, blocks: list[Block], name: str, names: Collection[str]
) -> list[str]:
    """Stock each block with a result, in place of its monsters, loot and trap. Return remarks."""
    table, misread, missing = context.table, [], set[str]()
    random_table, known = await library.find(context, name), await library.read(context)
    for block in blocks:
        aside = table.copy(table.dice)  # The result is stock, so it gets no Start fight button.
        rolling.roll(aside, random_table, known, (), id="", private=True)
        [rolled] = aside.events
        assert isinstance(rolled, RandomTableRolled)
        missing.update(rolled.missing)
        found = contents.of_result(rolled.text, names)
        try:
            with table.attempt():
                preparing.fill_room(table, block, found, names)
        except Refused as reason:
            misread.append(f"{block} rolled {quote(rolled.text)}. {reason}")
    if missing:
        raise Refused(f"There is no table called {listing(sorted(missing), 'or')}.")
    if len(misread) == len(blocks):
        raise Refused(misread[0])
    return (
        [f"⚠️ {counted(len(misread), 'result')} could not be used. {misread[0]}"] if misread else []
    )


def _summary(context: PlayContext, places: list[Stock]) -> str:
    told = [shorten(preparing.describe(context.table, place), 300) for place in places[:_MOST_TOLD]]
    if len(places) == 1:
        return told[0]
    more = "/map rooms has them all." if len(places) > _MOST_TOLD else ""
    return " ".join(filter(None, (f"Stocked {counted(len(places), 'place')}.", *told, more)))
