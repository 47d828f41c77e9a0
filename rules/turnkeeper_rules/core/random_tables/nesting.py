"""Tables that roll other tables: finding loops, and bounding the work of one roll."""

from collections.abc import Iterable
from typing import NamedTuple

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from . import limits, results
from .model import Library, RandomTable, Row

_Path = tuple[tuple[RandomTable, Row], ...]
"""The rows that lead to a table, outermost first."""


class _Size(NamedTuple):
    """The worst that a roll on a table can come to, counting the table itself."""

    depth: int
    rolls: int


def check(library: Library, tables: Iterable[RandomTable]) -> None:
    """Refuse if a roll on any of these tables could loop, go too deep, or roll too many tables."""
    sizes: dict[str, _Size] = {}
    for each in tables:
        _measure(library, each, (), sizes)


def linked(random_table: RandomTable) -> dict[str, str]:
    """Return the names that a table's rows link, by folded name."""
    return {fold(name): name for row in _linking(random_table) for name in results.links(row.text)}


def missing(library: Library, random_table: RandomTable) -> list[str]:
    return [name for key, name in linked(random_table).items() if key not in library]


def _linking(random_table: RandomTable) -> list[Row]:
    """Return the rows that may link a table, which are usually few."""
    return [row for row in random_table.rows if "{" in row.text]


def _measure(
    library: Library, random_table: RandomTable, path: _Path, sizes: dict[str, _Size]
) -> _Size:
    name, above = random_table.name, [each.name for each, _ in path]
    if name in above:
        raise _loop(path[above.index(name) :])
    known = sizes.get(name)
    if len(path) + (known.depth if known else 1) > limits.DEPTH:
        raise Refused(
            f"Tables can be nested {limits.DEPTH} deep, and {' → '.join([*above, name])} "
            "goes deeper. Take out one of the links."
        )
    if known:
        return known
    depth = rolls = 1
    for row in _linking(random_table):
        keys = [key for key in map(fold, results.links(row.text)) if key in library]
        inner = [_measure(library, library[k], (*path, (random_table, row)), sizes) for k in keys]
        depth = max(depth, 1 + max((each.depth for each in inner), default=0))
        rolls = max(rolls, 1 + sum(each.rolls for each in inner))
        if rolls > limits.TABLES_IN_A_ROLL:
            raise Refused(
                f"One roll can use {limits.TABLES_IN_A_ROLL} tables, and {name}'s row "
                f"{row.quoted} could use {rolls:,}. Take out some of the links."
            )
    sizes[name] = _Size(depth, rolls)
    return sizes[name]


def _loop(path: _Path) -> Refused:
    steps = " → ".join(f"{each.name}'s row {row.quoted}" for each, row in path)
    return Refused(f"That is a loop: {steps} → {path[0][0].name} again. Take out one of the links.")
