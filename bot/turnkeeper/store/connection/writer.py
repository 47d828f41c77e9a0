"""The queue for the bot's writes. On SQLite, those that are waiting share one commit."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from . import faults
from .database import Database, Unavailable, Unconfirmed
from .lanes import Lanes

T = TypeVar("T")
Work = Callable[[AsyncConnection], Awaitable[T]]
"""The body of a transaction. It may be rolled back and run again, so it changes nothing else."""

Precondition = Callable[[], asyncio.Future[Any] | None]
"""Returns None if a write may be saved now, or else what to wait for. It raises if it never may."""

precondition: ContextVar[Precondition | None] = ContextVar("precondition", default=None)
"""Applies to the task's writes until one of them has been saved."""

_GROUP_SECONDS = 0.1
"""How long a transaction takes in further writes, and so keeps the first from its answer."""


class _SetAside(Exception):
    """A write's precondition no longer holds."""


@dataclass(eq=False)
class _Write:
    work: Work[Any]
    lane: Hashable
    precondition: Precondition | None
    outages: int
    """How many there had been when it was queued."""
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    is_alone: bool = False
    holds_lane: bool = False
    result: Any = None
    error: Exception | None = None

    async def answered(self) -> Any:
        result = await self.answer
        precondition.set(None)
        return result


class Ticket:
    """One caller's place in a lane, for a job that may turn out to need several writes."""

    def __init__(self, writer: "Writer", lane: Hashable) -> None:
        self._writer, self._lane = writer, lane
        self._queued: _Write | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._queued:
            self._writer._stop_holding(self._queued)

    async def write(self, work: Work[T]) -> T:
        """As `Writer.write`. Once the lane is held, this does not queue in it again."""
        if self._queued and self._queued.holds_lane:
            return await self._writer.write(work)
        self._queued = self._writer._queue(work, self._lane)
        result: T = await self._queued.answered()
        return result

    def hold_lane(self) -> None:
        """Have the lane's later writes wait until the `with` block ends. Call this from a write."""
        assert self._queued is not None
        self._queued.holds_lane = True


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lanes: Lanes[_Write] = Lanes(self._start_worker)
        self._workers: set[asyncio.Task[Any]] = set()
        self._outages, self._last_outage = 0, ""

    async def write(self, work: Work[T], lane: Hashable = None) -> T:
        """Run `work`, and return its result once that is durable. If it raises, nothing is saved.

        The writes of one lane run in order, and hold up no other lane.
        """
        result: T = await self._queue(work, object() if lane is None else lane).answered()
        return result

    def is_held(self, lane: Hashable) -> bool:
        first = self._lanes.first(lane)
        return first is not None and first.holds_lane

    async def until_idle(self, seconds: float | None = None) -> None:
        """Wait for the writes that can run to be done, or for this long."""
        if self._workers:
            await asyncio.wait(self._workers, timeout=seconds)

    def _queue(self, work: Work[Any], lane: Hashable) -> _Write:
        write = _Write(work, lane, precondition.get(), self._outages)
        self._lanes.put(lane, write)
        return write

    def _release(self, write: _Write) -> None:
        if not write.holds_lane or write.answer.cancelled():
            self._lanes.release(write.lane, write)

    def _stop_holding(self, write: _Write) -> None:
        if write.answer.done() and not write.answer.cancelled():  # Else a worker will release it.
            self._lanes.release(write.lane, write)

    def _start_worker(self) -> None:
        if len(self._workers) < self._database.writers:
            self._workers.add(asyncio.create_task(self._work()))

    async def _work(self) -> None:
        try:
            while first := self._next():
                await self._save(first)
        finally:
            self._workers.discard(asyncio.current_task())

    def _next(self) -> _Write | None:
        while write := self._lanes.take():
            if write.answer.cancelled():
                self._answer(write)
            elif write.outages != self._outages:
                # One ahead of it could not begin. Fail too, and do not wait a second time.
                self._answer(write, Unavailable(self._last_outage))
            elif self._is_cleared(write):
                return write
        return None

    async def _save(self, first: _Write) -> None:
        """Run a write in a transaction, with any others that join it, and answer them all."""
        group, begun, failure = [first], False, None
        try:
            async with self._database.writing(often=True) as connection:
                begun = True
                await self._run_group(group, connection)
        except _SetAside:
            return
        except Exception as error:
            failure = error
        if isinstance(failure, Unavailable) and not begun:
            self._outages, self._last_outage = self._outages + 1, str(failure)
        if failure and len(group) > 1 and not isinstance(failure, Unconfirmed):
            self._retry_alone(group)
        else:
            for write in group:
                self._answer(write, write.error or failure)

    async def _run_group(self, group: list[_Write], connection: AsyncConnection) -> None:
        closes_at = time.perf_counter() + _GROUP_SECONDS
        await self._run(group[0], connection)
        # On PostgreSQL a group would lock campaigns in any order, and it has no need to.
        if group[0].is_alone or not self._database.is_sqlite:
            return
        while time.perf_counter() < closes_at and (write := self._next()):
            if write.is_alone:
                self._lanes.release(write.lane, write)
                self._lanes.put_back(write.lane, write)
                break
            await self._join(group, write, connection)
        for earlier in group[:-1]:
            if earlier.precondition and not earlier.error:
                earlier.precondition()  # It may have been refused while the later ones ran.

    def _retry_alone(self, group: list[_Write]) -> None:
        """Nothing was saved, and one of these may be the cause. Let each succeed or fail alone."""
        for write in group:
            self._lanes.release(write.lane, write)
        for write in reversed(group):
            write.error, write.is_alone = None, True
            self._lanes.put_back(write.lane, write)

    async def _join(self, group: list[_Write], write: _Write, connection: AsyncConnection) -> None:
        """Run a further write, which rolls back alone. The commit releases its savepoint."""
        group.append(write)
        await connection.exec_driver_sql("SAVEPOINT write")
        try:
            await self._run(write, connection)
        except Exception as error:
            if faults.is_outage(error):
                raise  # SQLite may have rolled back the whole transaction.
            if isinstance(error, _SetAside):
                group.pop()
            else:
                write.error = error
                self._release(write)
            await connection.exec_driver_sql("ROLLBACK TO write")

    async def _run(self, write: _Write, connection: AsyncConnection) -> None:
        # Waiting for a lock takes time, and so may the work.
        self._require_cleared(write)
        write.result = await write.work(connection)
        self._require_cleared(write)
        self._release(write)

    def _require_cleared(self, write: _Write) -> None:
        if not self._is_cleared(write):
            raise _SetAside

    def _is_cleared(self, write: _Write) -> bool:
        """Check a write's precondition. If that fails, the write is held back or answered."""
        try:
            pending = write.precondition() if write.precondition else None
        except Exception as error:
            self._answer(write, error)
            return False
        if pending:
            self._lanes.hold_back(write.lane, until=pending)
        return pending is None

    def _answer(self, write: _Write, error: Exception | None = None) -> None:
        self._release(write)
        if write.answer.cancelled():
            return
        if error:
            write.answer.set_exception(error)
        else:
            write.answer.set_result(write.result)
