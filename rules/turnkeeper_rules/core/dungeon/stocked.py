"""Looking up a map's stock, changing it, and marking what play has used up."""

from dataclasses import replace
from itertools import count

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.maps import Board
from turnkeeper_rules.core.model.stock import Stock, Used
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

_OF_A_TRAP = int(Used.TRAP | Used.TRAP_FOUND)


def every(table: AnyTable) -> tuple[Stock, ...]:
    battle_map = table.map
    return battle_map.stock if battle_map else ()


def block_of(stock: Stock) -> Block:
    return Block(*stock.bounds)


def at(table: AnyTable, block: Block) -> Stock:
    """Return the stock of exactly this block, or else a new and empty one to `put` there."""
    if found := next((stock for stock in every(table) if stock.bounds == block), None):
        return found
    taken = {stock.number for stock in every(table)}
    if len(taken) >= limits.STOCKED_PLACES:
        raise Refused(
            f"A map holds {limits.STOCKED_PLACES} stocked places. Remove some in /map rooms."
        )
    number = next(number for number in count(1) if number not in taken)
    return Stock(number=number, bounds=(block.left, block.top, block.right, block.bottom))


def put(table: AnyTable, stock: Stock) -> None:
    """Add stock, or replace that of the same number. If it holds nothing, it is removed."""
    kept = [other for other in every(table) if other.number != stock.number]
    if stock == Stock(number=stock.number, bounds=stock.bounds):
        renew(table, stock, ~Used(0))
    else:
        kept = sorted([*kept, stock], key=lambda place: place.number)
    table.map = replace(positions.require_map(table), stock=tuple(kept))


def used(table: AnyTable, stock: Stock) -> Used:
    return used_on(table.board, stock)


def used_on(board: Board, stock: Stock) -> Used:
    marks = board.used
    return Used(marks[stock.number - 1] if stock.number <= len(marks) else 0)


def use(table: AnyTable, stock: Stock, parts: Used) -> None:
    _mark(table, stock, used(table, stock) | parts)


def renew(table: AnyTable, stock: Stock, parts: Used) -> None:
    _mark(table, stock, used(table, stock) & ~parts)


def live_traps(table: AnyTable) -> list[Stock]:
    """List the places whose traps can still go off, found or not."""
    return [stock for stock in every(table) if stock.trap and Used.TRAP not in used(table, stock)]


def found_traps(table: AnyTable) -> list[Stock]:
    """List the live traps that the party knows of. Players may be shown their blocks."""
    # Every move asks this, and most maps have many traps and few marks.
    marks = enumerate(table.board.used, 1)
    found = {number for number, mark in marks if mark & _OF_A_TRAP == Used.TRAP_FOUND}
    return (
        [stock for stock in every(table) if stock.trap and stock.number in found] if found else []
    )


def _mark(table: AnyTable, stock: Stock, parts: Used) -> None:
    if parts != used(table, stock):
        marks = [*table.board.used, *[0] * (stock.number - len(table.board.used))]
        marks[stock.number - 1] = int(parts)
        table.board = replace(table.board, used=tuple(marks))
