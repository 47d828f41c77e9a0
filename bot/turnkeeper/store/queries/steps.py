"""The log: one step for everything that happened, kept for good."""

import operator
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store import tables
from turnkeeper.store.connection import direct
from turnkeeper.store.documents import Codec
from turnkeeper.store.stored_events import read_events, write_events
from turnkeeper.store.tables import steps
from turnkeeper.store.unit_of_work import Snapshot
from turnkeeper_rules.core.model.events import Event
from turnkeeper_rules.refusal import Refused

from . import snapshots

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
    """Read back only for a redo."""
    undoable: bool = False
    """Undo stops at it, even if it has no snapshots. This is not read back."""
    targets: tuple[int, ...] = ()
    """The steps that an undo or redo was about."""
    about: tuple["Step", ...] = ()
    """Those steps, oldest first, once `with_targets` has read them."""
    opens: str = ""
    """The id of the pause that it began."""
    answers: str = ""
    """The id of the pause that it answered. Undo takes it back with the step that began that."""
    undone: bool = False
    message_id: int | None = None


@dataclass(frozen=True)
class Story:
    events: list[dict[str, Any]]
    faces: tuple[int, ...]
    targets: tuple[int, ...]
    privileged: bool = False
    opens: str = ""
    answers: str = ""


class Imported(NamedTuple):
    """A step from an export, ready to be stored."""

    member_id: str | None
    at: int
    undone: bool
    story: str
    channel_id: int | None = None
    """Where it is kept, if not in the channel of the import."""


StoredStep = Row[*tuple[Any, ...]]

_STORY = Codec(Story)
_INSERT = steps.insert()
_IS_LOGGED = steps.c.kind != "notice"
_BATCH = 200


class Repeated(Refused):
    """This interaction already has its step."""


async def append(
    connection: AsyncConnection,
    step: Step,
    *,
    interaction_id: int | None = None,
    tell_at: int | None = None,
    tell_from: int | None = None,
    reply_token: str | None = None,
) -> Step:
    outbox = {"interaction_id": interaction_id, "tell_at": tell_at, "tell_from": tell_from}
    row = {**_row(step), **outbox, "reply_token": reply_token}
    try:
        id = await direct.insert(connection, _INSERT, row)
    except IntegrityError as error:
        raise Repeated("That has already been done.") from error
    if step.undoable:
        await snapshots.add(connection, step.campaign_id, step.channel_id, id, step.snapshots)
    return replace(step, id=id)


async def append_imported(
    connection: AsyncConnection, campaign_id: str, channel_id: int, history: Iterable[Imported]
) -> None:
    """Add steps that need not be posted, and cannot be undone."""
    shared = {"campaign_id": campaign_id, "kind": "imported", "attempts": 0}
    rows = [
        {**shared, **each._asdict(), "channel_id": each.channel_id or channel_id}
        for each in history
    ]
    await direct.execute(connection, _INSERT, rows)


async def page(
    connection: AsyncConnection,
    campaign_id: str,
    channel_id: int | None,
    *where: ColumnElement[bool],
    limit: int = _BATCH,
    newest_first: bool = False,
) -> list[Step]:
    """Read steps of one channel or, with None, of the whole campaign."""
    query = _select(campaign_id, channel_id, newest_first).where(*where).limit(limit)
    return [decode(row) for row in await connection.execute(query)]


async def between(
    connection: AsyncConnection, campaign_id: str, channel_id: int, first: int, last: int
) -> list[Step]:
    wanted = steps.c.id.between(first, last)
    return await page(connection, campaign_id, channel_id, wanted, limit=last - first + 1)


async def with_targets(connection: AsyncConnection, step: Step) -> Step:
    """Read the steps that an undo or a redo was about."""
    if not step.targets:
        return step
    wanted = steps.c.id.in_(step.targets)
    about = await page(
        connection, step.campaign_id, step.channel_id, wanted, limit=len(step.targets)
    )
    return replace(step, about=tuple(about))


async def mentioning(
    connection: AsyncConnection, campaign_id: str, channel_id: int | None, text: str
) -> list[Step]:
    """Read the steps whose events hold some text, without decoding the rest of the log."""
    holds_it = steps.c.story.contains(text, autoescape=True)
    query = _select(campaign_id, channel_id).where(holds_it)
    return [decode(row) for row in await connection.execute(query)]


async def batches(
    connect: Callable[[], AbstractAsyncContextManager[AsyncConnection]],
    campaign_id: str,
    channel_id: int | None,
    *,
    backwards: bool,
    beyond: int | None,
) -> AsyncIterator[Sequence[StoredStep]]:
    """Yield the log, not yet decoded, from one end or from beyond a step. Notices are left out."""
    query = _select(campaign_id, channel_id, backwards).where(_IS_LOGGED).limit(_BATCH)
    is_further = operator.lt if backwards else operator.gt
    while True:
        async with connect() as connection:
            rest = query if beyond is None else query.where(is_further(steps.c.id, beyond))
            batch = (await connection.execute(rest)).all()
        if batch:
            yield batch
        if len(batch) < _BATCH:
            return
        beyond = batch[-1].id


async def count_and_last(connection: AsyncConnection, campaign_id: str) -> tuple[int, int]:
    """Count the steps of a campaign's log, and return the newest one's id too."""
    query = select(func.count(), func.max(steps.c.id)).filter_by(campaign_id=campaign_id)
    count, last = (await connection.execute(query.where(_IS_LOGGED))).one()
    return count, last or 0


async def latest_changes(
    connection: AsyncConnection, campaign_id: str, channel_id: int, count: int
) -> Sequence[StoredStep]:
    """Read the steps of a channel that `count` undos would take back, newest first and `packed`."""
    stands = (steps.c.kind != "undo") & ~steps.c.undone
    rows = await _undoable(connection, campaign_id, channel_id, stands, count)
    if not any(split_story(row.story)[1].answers for row in rows):
        return rows
    rows = await _undoable(connection, campaign_id, channel_id, stands, snapshots.UNDO_DEPTH)
    return rows[: undo_ends([split_story(row.story)[1] for row in rows])[:count][-1]]


def undo_ends(newest_first: Sequence[Step | Story]) -> list[int]:
    """Return how many of these steps one undo takes back, then two, and so on.

    An answer goes with all back to the step that began its pause. If that is out of reach, as after
    an import, it goes with all back to the first answer.
    """
    oldest = {id: at for at, step in enumerate(newest_first) for id in (step.opens, step.answers)}
    ends, reach = [], 0
    for at, step in enumerate(newest_first):
        reach = max(reach, oldest[step.answers] if step.answers else at)
        if reach == at:
            ends.append(at + 1)
    return ends


async def last_undo(connection: AsyncConnection, campaign_id: str, channel_id: int) -> Step | None:
    """Read the undo that a redo would take back, if nothing has changed since."""
    is_not_redone = (steps.c.kind != "undo") | ~steps.c.undone
    newest = await _undoable(connection, campaign_id, channel_id, is_not_redone, 1)
    if not newest or newest[0].kind != "undo":
        return None
    return replace(decode(newest[0]), snapshots=snapshots.unpack(newest[0].packed))


async def mark(connection: AsyncConnection, ids: Iterable[int], *, undone: bool) -> None:
    await connection.execute(steps.update().where(steps.c.id.in_(ids)).values(undone=undone))


async def rewrite(connection: AsyncConnection, step: Step) -> None:
    """Store a step's events in place of those that it had. Only posts are ever rewritten."""
    await connection.execute(steps.update().filter_by(id=step.id).values(story=_row(step)["story"]))


def story_of(
    events: Iterable[Event],
    faces: Sequence[int],
    targets: Sequence[int] = (),
    privileged: bool = False,
    opens: str = "",
    answers: str = "",
) -> str:
    """Return the document that holds what happened in a step."""
    told = write_events(events)
    return _STORY.write(Story(told, tuple(faces), tuple(targets), privileged, opens, answers))


def split_story(story: str) -> tuple[str, Story]:
    """Return the JSON of a story's events, which can be long, unparsed, and then the rest."""
    opening, rest = story.split('"events":', 1)
    events, closing = rest.rsplit(',"faces":', 1)
    return events, _STORY.read(f'{opening}"events":[],"faces":{closing}')


async def _undoable(
    connection: AsyncConnection,
    campaign_id: str,
    channel_id: int,
    where: ColumnElement[bool],
    limit: int,
) -> Sequence[StoredStep]:
    """Read some of the steps that undo still reaches, with their snapshots."""
    held = select(tables.snapshots).filter_by(campaign_id=campaign_id, channel_id=channel_id)
    newest = held.order_by(tables.snapshots.c.step_id.desc()).limit(snapshots.UNDO_DEPTH).subquery()
    query = select(steps, newest.c.packed).join(newest, newest.c.step_id == steps.c.id)
    rows = await connection.execute(query.where(where).order_by(steps.c.id.desc()).limit(limit))
    return rows.all()


def _select(
    campaign_id: str, channel_id: int | None, newest_first: bool = False
) -> Select[*tuple[Any, ...]]:
    query = select(steps).filter_by(campaign_id=campaign_id)
    if channel_id is not None:
        query = query.filter_by(channel_id=channel_id)
    return query.order_by(steps.c.id.desc() if newest_first else steps.c.id)


def _row(step: Step) -> dict[str, object]:
    return {
        "campaign_id": step.campaign_id,
        "channel_id": step.channel_id,
        "member_id": step.member_id,
        "at": step.at,
        "kind": step.kind,
        "story": story_of(
            step.events, step.faces, step.targets, step.privileged, step.opens, step.answers
        ),
        "undone": step.undone,
        "message_id": step.message_id,
        "attempts": 0,
    }


def decode(row: StoredStep) -> Step:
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
        opens=story.opens,
        answers=story.answers,
        undone=row.undone,
        message_id=row.message_id,
    )
