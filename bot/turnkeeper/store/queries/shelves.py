"""Shelves: all of a campaign's monsters, or all of its random tables, by folded name.

A shelf is large, often looked at and seldom changed, so recent ones are kept. Each is found by the
ids and revisions of its rows as the database has them now, and so is never out of date.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Table, bindparam, func, select

from turnkeeper.store import documents
from turnkeeper.store.connection import direct
from turnkeeper.store.records import Monster, SavedTable
from turnkeeper.store.unit_of_work import UnitOfWork

ShelvedT = TypeVar("ShelvedT", Monster, SavedTable)

_KEPT_CHARACTERS = 5_000_000
"""Of documents, apart from those of the newest shelf."""


class _Shelf(NamedTuple):
    stamp: str
    records: Mapping[str, Any]
    size: int


_kept: dict[tuple[str, Table], _Shelf] = {}


async def read(records: UnitOfWork, kind: type[ShelvedT]) -> Mapping[str, ShelvedT]:
    """Return a shelf in order, with any unsaved changes. To change a record, `take` it."""
    saved = await _saved(records, kind.table)
    if not (unsaved := records.unsaved(kind)):
        return saved
    now = {name: record for name, record in saved.items() if record.id not in unsaved}
    now |= {_name(record): record for record in unsaved.values() if record}
    return dict(sorted(now.items()))


async def take(
    records: UnitOfWork, kind: type[ShelvedT], names: Iterable[str]
) -> dict[str, ShelvedT]:
    """Return those with these folded names, as records that can be updated or deleted."""
    wanted = set(names)
    held = await records.read(kind, kind.table.c.folded_name.in_(wanted))
    return {name: record for record in held.values() if (name := _name(record)) in wanted}


async def _saved(records: UnitOfWork, table: Table) -> Mapping[str, Any]:
    key, owner = (records.campaign_id, table), {"campaign": records.campaign_id}
    stamp_query, rows_query = _queries(table)
    stamp = await records.connection.scalar(stamp_query, owner)
    if stamp is None:
        return {}
    shelf = _kept.get(key)
    if shelf is None or shelf.stamp != stamp:
        rows = await direct.fetch(records.connection, rows_query, owner)
        codec = documents.codecs(records.rules)[table.name]
        shelf = _Shelf(
            # Made from these rows, since a write may have come between the two queries.
            stamp=",".join(mark for _, mark, _ in rows),
            records={name: codec.read(document) for name, _, document in sorted(map(tuple, rows))},
            size=sum(len(document) for _, _, document in rows),
        )
        _make_room(apart_from=key)
        _kept[key] = shelf
    return shelf.records


def _make_room(apart_from: tuple[str, Table]) -> None:
    _kept.pop(apart_from, None)
    excess = sum(shelf.size for shelf in _kept.values()) - _KEPT_CHARACTERS
    while excess > 0:
        excess -= _kept.pop(next(iter(_kept))).size


@cache
def _queries(table: Table) -> tuple[direct.Query, direct.Query]:
    mark = (table.c.id + table.c.revision).label("mark")
    own = select(mark).where(table.c.campaign_id == bindparam("campaign"))
    marks = own.order_by(table.c.folded_name)
    stamp = select(func.aggregate_strings(marks.subquery().c.mark, ","))
    return stamp, marks.with_only_columns(table.c.folded_name, mark, table.c.document)


def _name(record: Monster | SavedTable) -> str:
    return str(record.lookups()["folded_name"])
