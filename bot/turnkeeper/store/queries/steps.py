"""The log: one step for everything that happened, kept for good."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, bindparam, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection import direct
from turnkeeper.store.documents import Codec
from turnkeeper.store.stored_events import read_events, write_events
from turnkeeper.store.tables import steps
from turnkeeper.store.unit_of_work import Snapshot
from turnkeeper_rules.core.model.events import Event
from turnkeeper_rules.refusal import Refused

UNDO_DEPTH = 200
"""A channel keeps snapshots for this many of its latest steps that changed something."""

Kind = Literal["play", "automatic", "undo", "redo", "notice", "imported"]


@dataclass(frozen=True, kw_only=True)
class Step:
    """One entry of the log: what one command, button or timer did. It is the unit of undo."""

    id: int = 0
    campaign_id: str
    channel_id: int
    member_id: str | None
    at: int
    kind: Kind
    privileged: bool = False
    """It took more than a player's rights, so only a GM can undo or redo it."""
    events: tuple[Event, ...]
    faces: tuple[int, ...] = ()
    snapshots: tuple[Snapshot, ...] = ()
    """Read back only by `undoable`."""
    targets: tuple[int, ...] = ()
    """The steps that an undo or redo was about."""
    undone: bool = False
    message_id: int | None = None


@dataclass(frozen=True)
class _Story:
    events: list[dict[str, Any]]
    faces: tuple[int, ...]
    targets: tuple[int, ...]
    privileged: bool = False


_STORY = Codec(_Story)
_SNAPSHOTS = Codec(tuple[Snapshot, ...])
_INSERT = steps.insert()
_LOG = select(*(column for column in steps.c if column is not steps.c.snapshots))
_BATCH = 200

_HELD = (
    steps.c.campaign_id == bindparam("campaign"),
    steps.c.channel_id == bindparam("channel"),
    steps.c.snapshots.is_not(None),
)
_NEWEST_HELD = select(steps.c.id).where(*_HELD).order_by(steps.c.id.desc()).correlate(None)
_OUT_OF_REACH = steps.c.id <= _NEWEST_HELD.offset(bindparam("depth")).limit(1).scalar_subquery()
_DROP_SNAPSHOTS = steps.update().where(*_HELD, _OUT_OF_REACH).values(snapshots=None)


class Repeated(Refused):
    """This interaction already has its step."""


async def append(
    connection: AsyncConnection,
    step: Step,
    *,
    interaction_id: int | None = None,
    tell_at: int | None = None,
    tell_from: int | None = None,
) -> Step:
    outbox = {"interaction_id": interaction_id, "tell_at": tell_at, "tell_from": tell_from}
    try:
        id = await direct.insert(connection, _INSERT, _row(step) | outbox)
    except IntegrityError as error:
        raise Repeated("That has already been done.") from error
    return replace(step, id=id)


async def append_all(connection: AsyncConnection, history: Iterable[Step]) -> None:
    """Add steps that need not be posted."""
    if rows := [_row(step) for step in history]:
        await connection.execute(_INSERT, rows)


async def page(
    connection: AsyncConnection,
    campaign_id: str,
    channel_id: int | None,
    *where: ColumnElement[bool],
    limit: int = _BATCH,
    newest_first: bool = False,
) -> list[Step]:
    """Read steps of one channel or, with None, of the whole campaign."""
    query = _LOG.where(*_within(campaign_id, channel_id), *where).limit(limit)
    query = query.order_by(steps.c.id.desc() if newest_first else steps.c.id)
    return [_step(row) for row in await connection.execute(query)]


async def between(
    connection: AsyncConnection, campaign_id: str, channel_id: int, first: int, last: int
) -> list[Step]:
    wanted = steps.c.id.between(first, last)
    return await page(connection, campaign_id, channel_id, wanted, limit=last - first + 1)


async def mentioning(
    connection: AsyncConnection, campaign_id: str, channel_id: int, id: str
) -> list[Step]:
    """Read the steps whose events hold an id, without decoding the rest of the log."""
    holds_it = steps.c.story.contains(id, autoescape=True)
    query = _LOG.where(*_within(campaign_id, channel_id), holds_it).order_by(steps.c.id)
    return [_step(row) for row in await connection.execute(query)]


async def walk(
    connection: AsyncConnection,
    campaign_id: str,
    channel_id: int | None,
    *,
    backwards: bool = False,
    beyond: int | None = None,
) -> AsyncIterator[Step]:
    """Yield the log from one end, or from just beyond a step. Reminders are left out."""
    while True:
        where = [steps.c.kind != "notice"]
        if beyond is not None:
            where.append(steps.c.id < beyond if backwards else steps.c.id > beyond)
        batch = await page(connection, campaign_id, channel_id, *where, newest_first=backwards)
        for step in batch:
            yield step
        if len(batch) < _BATCH:
            return
        beyond = batch[-1].id


async def undoable(connection: AsyncConnection, campaign_id: str, channel_id: int) -> list[Step]:
    """A channel's steps that still have their snapshots, newest first."""
    query = select(steps).where(*_within(campaign_id, channel_id), steps.c.snapshots.is_not(None))
    rows = await connection.execute(query.order_by(steps.c.id.desc()).limit(UNDO_DEPTH))
    return [read(row) for row in rows]


def read(row: Row[Any]) -> Step:
    """A whole row, snapshots and all."""
    return replace(_step(row), snapshots=_SNAPSHOTS.read(row.snapshots) if row.snapshots else ())


async def mark(connection: AsyncConnection, ids: Iterable[int], *, undone: bool) -> None:
    await connection.execute(steps.update().where(steps.c.id.in_(ids)).values(undone=undone))


async def rewrite(connection: AsyncConnection, step: Step) -> None:
    """Store a step's events in place of those that it had. Only posts are ever rewritten."""
    await connection.execute(steps.update().filter_by(id=step.id).values(story=_row(step)["story"]))


async def drop_old_snapshots(
    connection: AsyncConnection, channels: Iterable[tuple[str, int]]
) -> None:
    """Delete the snapshots that undo can no longer reach, for each campaign and channel."""
    rows = [{"campaign": id, "channel": channel, "depth": UNDO_DEPTH} for id, channel in channels]
    if rows:
        await direct.execute(connection, _DROP_SNAPSHOTS, rows)


def _within(campaign_id: str, channel_id: int | None) -> list[ColumnElement[bool]]:
    here = [] if channel_id is None else [steps.c.channel_id == channel_id]
    return [steps.c.campaign_id == campaign_id, *here]


def _row(step: Step) -> dict[str, object]:
    story = _Story(write_events(step.events), step.faces, step.targets, step.privileged)
    return {
        "campaign_id": step.campaign_id,
        "channel_id": step.channel_id,
        "member_id": step.member_id,
        "at": step.at,
        "kind": step.kind,
        "story": _STORY.write(story),
        "snapshots": _SNAPSHOTS.write(step.snapshots) if step.snapshots else None,
        "undone": step.undone,
        "message_id": step.message_id,
        "attempts": 0,
    }


def _step(row: Row[Any]) -> Step:
    story = _STORY.read(row.story)
    return Step(
        id=row.id,
        campaign_id=row.campaign_id,
        channel_id=row.channel_id,
        member_id=row.member_id,
        at=row.at,
        kind=row.kind,
        privileged=story.privileged,
        events=read_events(story.events),
        faces=story.faces,
        targets=story.targets,
        undone=row.undone,
        message_id=row.message_id,
    )
