"""The unit of work: the records of one campaign that a transaction has read or changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import ColumnElement, Table, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.refusal import Refused

from . import documents, tables
from .connection import direct
from .records import Ask, Campaign, Encounter, Homebrew, Member, Proposal, Record, Timer, new_id

RecordT = TypeVar("RecordT", bound=Record)

TIMER = documents.Codec(Timer)

_HOMEBREW = select(*(tables.homebrew.c[name] for name in ("id", "revision", "document"))).where(
    tables.homebrew.c.campaign_id == bindparam("campaign")
)


class Saved(NamedTuple):
    """A record as the database has it."""

    record: Record
    revision: str
    document: str


@dataclass(frozen=True)
class Snapshot:
    """A row as it was before a write, for undo. A `document` of None means there was no row."""

    table: str
    id: str
    document: str | None
    revision: str | None
    left_at: str | None
    """The revision that the write left. Any other means that the row has moved on since."""


class UnitOfWork:
    """Holds a transaction's one copy of each record, and writes the changed ones on `save`."""

    def __init__(self, connection: AsyncConnection, campaign: Campaign) -> None:
        self.connection = connection
        self.campaign_id = campaign.id
        self.rules = RULESETS[campaign.ruleset]
        self.user_ids: dict[str, int | None] = {}
        """By member id; None for the forgotten."""
        self.timers: dict[str, Timer] = {}
        """By the id of the encounter or the ask."""
        self.size = 0
        """The characters of all the documents that have been read."""
        self._codecs = documents.codecs(self.rules)
        self._records: dict[str, dict[str, Any]] = defaultdict(dict)
        self._saved: dict[str, Saved] = {}
        self._pending: dict[str, Table] = {}
        self._restored: dict[str, str] = {}
        self._timers_read: dict[str, Timer] = {}
        self._timers_set: set[str] = set()

    @property
    def campaign(self) -> Campaign:
        return self.all(Campaign)[self.campaign_id]

    def all(self, kind: type[RecordT]) -> dict[str, RecordT]:
        """Return the records of a kind that have been read or added, by id."""
        return self._records[kind.table.name]

    def changes(self, kind: type[RecordT]) -> list[tuple[RecordT | None, RecordT]]:
        """List the records of a kind that are yet to be saved, each after what it was."""
        records, changes = self.all(kind), []
        for id in self._pending:
            if id in records:
                was = self._saved[id].record if id in self._saved else None
                changes.append((cast(RecordT | None, was), records[id]))
        return changes

    def unsaved(self, kind: type[RecordT]) -> dict[str, RecordT | None]:
        """Return the records of a kind that are yet to be saved, by id, with None if deleted."""
        records = self.all(kind)
        return {id: records.get(id) for id, table in self._pending.items() if table is kind.table}

    def add(self, record: RecordT) -> RecordT:
        """Add a new record."""
        if record.id in self._records[record.table.name]:
            raise KeyError(f"{record.table.name} already has {record.id}; update it instead")
        return self._put(record)

    def update(self, record: RecordT, /, **changes: Any) -> RecordT:
        """Change some fields of a record.

        They are applied to its latest version, so an out-of-date `record` undoes nothing.
        """
        latest: RecordT = self._records[record.table.name][record.id]
        return self._put(replace(latest, **changes))

    def delete(self, record: Record) -> None:
        del self._records[record.table.name][record.id]
        self._pending[record.id] = record.table

    def set_timer(self, record: Encounter | Ask, timer: Timer) -> None:
        """Only `play.by_post.deadlines` calls this. A timer is saved without a snapshot."""
        self.timers[record.id] = timer
        self._pending[record.id] = record.table
        self._timers_set.add(record.id)

    def put_to_sleep(self, proposal: Proposal) -> None:
        """Have the scheduler, which has looked at a proposal early, leave it until its deadline."""
        self._pending[proposal.id] = proposal.table
        self._timers_set.add(proposal.id)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Put every record back if the block is refused."""
        before = {table: dict(records) for table, records in self._records.items()}
        try:
            yield
        except Refused:
            for table, records in self._records.items():
                records.clear()
                records.update(before.get(table, {}))
            raise

    def load_row(
        self,
        table: str,
        id: str,
        revision: str,
        document: str,
        user_id: int | None = None,
        timer: str | None = None,
    ) -> None:
        """Take in a row from the database, unless this transaction already has it."""
        if id in self._saved:
            return
        record = self._records[table][id] = self._codecs[table].read(document)
        self._saved[id] = Saved(record, revision, document)
        self.size += len(document)
        if table == tables.members.name:
            self.user_ids[id] = user_id
        elif timer is not None:
            self.timers[id] = self._timers_read[id] = TIMER.read(timer)

    async def read(self, kind: type[RecordT], *where: ColumnElement[bool]) -> dict[str, RecordT]:
        """Read more of the campaign's records, and return all those of that kind."""
        await self._read(kind.table, *where)
        return self.all(kind)

    async def read_homebrew(self) -> dict[str, Homebrew]:
        """As `read`, with a statement that is built once, since autocomplete runs it often."""
        for row in await direct.fetch(self.connection, _HOMEBREW, {"campaign": self.campaign_id}):
            self.load_row(tables.homebrew.name, *row)
        return self.all(Homebrew)

    async def add_member(self, user_id: int | None, id: str | None = None) -> Member:
        """Make someone a member. Undo never takes this back, because steps refer to members."""
        member, revision = Member(id=id or new_id()), new_id()
        document = self._codecs[member.table.name].write(member)
        verb, row = self._change(None, Saved(member, revision, document))
        await self._write({(verb, member.table): [row | {"user_id": user_id}]})
        self.load_row(member.table.name, member.id, revision, document, user_id)
        return member

    async def restore(self, snapshots: Sequence[Snapshot]) -> bool:
        """Put rows back as they were, or return False if any of them has been written since."""
        for name in {each.table for each in snapshots}:
            table = tables.metadata.tables[name]
            await self._read(table, table.c.id.in_(e.id for e in snapshots if e.table == name))
        if any(self._revision(each.id) != each.left_at for each in snapshots):
            return False
        for each in snapshots:
            if each.document is not None and each.revision is not None:
                self._put(self._codecs[each.table].read(each.document))
                self._restored[each.id] = each.revision
            elif each.id in self._records[each.table]:
                self.delete(self._records[each.table][each.id])
        return True

    def take_changes(self, other: "UnitOfWork", unaffected_by: Set[str]) -> bool:
        """Make the unsaved changes of another, unless a row differs from what that one read.

        The rows that it is `unaffected_by` may differ, if it has not changed them itself.
        """
        compared = (self._saved.keys() | other._saved.keys()) - unaffected_by
        for id in compared | other._pending.keys():
            ours, theirs = self._saved.get(id), other._saved.get(id)
            if (ours and ours.document) != (theirs and theirs.document):
                return False
        if self.user_ids != other.user_ids or self._timers_read != other._timers_read:
            return False
        for id, table in other._pending.items():
            if record := other._records[table.name].get(id):
                self._put(record)
            elif record := self._records[table.name].get(id):
                self.delete(record)
        self.timers |= other.timers
        self._timers_set |= other._timers_set
        return True

    async def save(self) -> list[Snapshot]:
        """Write what has changed, and return the snapshots that would take it back."""
        fresh, snapshots = new_id(), []
        writes: dict[tuple[str, Table], list[dict[str, object]]] = defaultdict(list)
        for id, table in self._pending.items():
            old, record = self._saved.pop(id, None), self._records[table.name].get(id)
            new = record and self._saving(record, old, fresh)
            if new is not old and table is not tables.proposals:
                _, revision, document = old or (None, None, None)
                snapshots.append(Snapshot(table.name, id, document, revision, new and new.revision))
            if new:
                self._saved[id] = new
                if new is not old or id in self._timers_set:
                    verb, row = self._change(old, new)
                    writes[verb, table].append(row)
            elif old:
                writes["delete", table].append({"key": id})
        await self._write(writes)
        for finished in (self._pending, self._restored, self._timers_set):
            finished.clear()
        return snapshots

    def _put(self, record: RecordT) -> RecordT:
        self._records[record.table.name][record.id] = record
        self._pending[record.id] = record.table
        return record

    def _saving(self, record: Record, old: Saved | None, fresh: str) -> Saved:
        if old and old.record == record and record.id not in self._restored:
            return old
        document = self._codecs[record.table.name].write(record)
        return Saved(record, self._restored.get(record.id, fresh), document)

    def _change(self, old: Saved | None, new: Saved) -> tuple[str, dict[str, object]]:
        """Return how to write a row, and its values. Lookups that stay spare their indexes."""
        record, lookups = new.record, new.record.lookups()
        row: dict[str, object] = {"revision": new.revision, "document": new.document}
        if isinstance(record, Encounter | Ask):
            timer = self.timers.get(record.id) if record.channel_id else None
            row |= {"clock": timer and TIMER.write(timer), "wake_at": timer and timer.wake_at}
        elif isinstance(record, Proposal):
            row["wake_at"] = record.deadline_at
        if old is None:
            owner = {} if isinstance(record, Campaign) else {"campaign_id": self.campaign_id}
            return "insert", {**row, **lookups, **owner, "id": record.id}
        if lookups == old.record.lookups():
            return "update", {**row, "key": record.id}
        return "reindex", {**row, **lookups, "key": record.id}

    async def _write(self, writes: dict[tuple[str, Table], list[dict[str, object]]]) -> None:
        if len(moved := writes.get(("reindex", tables.maps), [])) > 1:
            # One map may take another's channel, which must be free by then.
            writes["reindex", tables.maps] = [
                *(row | {"channel_id": None} for row in moved),
                *moved,
            ]
        # Deletions go first to free their names, and parents before their children.
        for verb in ("delete", "reindex", "update", "insert"):
            for table in _tables(self._codecs):
                if rows := writes.get((verb, table)):
                    await direct.execute(self.connection, _statement(verb, table), rows)

    async def _read(self, table: Table, *where: ColumnElement[bool]) -> None:
        owner = table.c.get("campaign_id", table.c.id)
        query = select(table).where(owner == self.campaign_id, *where)
        for row in (await self.connection.execute(query)).mappings():
            extras = row.get("user_id"), row.get("clock")
            self.load_row(table.name, row["id"], row["revision"], row["document"], *extras)

    def _revision(self, id: str) -> str | None:
        return self._saved[id].revision if id in self._saved else None


def _tables(names: Iterable[str]) -> list[Table]:
    return [tables.metadata.tables[name] for name in names]


@cache
def _statement(verb: str, table: Table) -> direct.Change:
    if verb == "insert":
        return table.insert()
    statement = table.delete() if verb == "delete" else table.update()
    return statement.where(table.c.id == bindparam("key"))
