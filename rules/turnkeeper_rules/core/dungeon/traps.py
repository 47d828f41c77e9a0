"""Traps going off. Only real play meets them, so no odds and no plan can give one away."""

from turnkeeper_rules.core.combat import saves
from turnkeeper_rules.core.map import paths, positions
from turnkeeper_rules.core.map.paths import Path
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.stock import Stock, Trap, Used
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import stocked
from .stock_events import StockFailed, TrapSprung


def first_along(table: AnyTable, mover: AnyCreature, path: Path) -> tuple[int, Stock] | None:
    """Find the first live trap that a path steps on, with the index of that position."""
    if not (table.is_real and stocked.every(table)):
        return None
    terrain, size = positions.require_map(table).terrain, table.board.tokens[mover.id].size
    if not (near := _live_in(table, Block.around(path).grown(size - 1))):
        return None
    others = [block for _, block in positions.standing(table, apart_from={mover.id})]
    for index, at in enumerate(path[1:], 1):
        block = paths.filled(terrain, size, at)
        # Nobody can be stopped on the square of an ally whom it passes.
        if not any(map(block.overlaps, others)):
            for stock in near:
                if stocked.block_of(stock).overlaps(block):
                    return index, stock
    return None


def spring_under(table: AnyTable, creature: AnyCreature) -> None:
    """Set off any trap on which a creature has just landed."""
    if table.is_real and (block := positions.block_of(table, creature)):
        for stock in _live_in(table, block):
            spring(table, stock, creature)


def spring(table: AnyTable, stock: Stock, victim: AnyCreature) -> None:
    assert stock.trap is not None
    stocked.use(table, stock, Used.TRAP)
    table.record(TrapSprung(table.ref(victim)))
    try:
        with table.attempt():
            harm(table, stock.trap, table.current(victim))
    except Refused as reason:
        table.record(StockFailed(str(stocked.block_of(stock)), f"the trap's damage. {reason}"))


def harm(table: AnyTable, trap: Trap, victim: AnyCreature) -> None:
    save = saves.read(trap.save) if trap.save else None
    saves.damage(table, [victim], trap.damage, save, half=trap.half)


def _live_in(table: AnyTable, block: Block) -> list[Stock]:
    near = (s for s in stocked.every(table) if s.trap and stocked.block_of(s).overlaps(block))
    return [stock for stock in near if Used.TRAP not in stocked.used(table, stock)]
