"""The whole log as a text file, written in the background and held compressed."""

import asyncio
import gzip
import hashlib
import io
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from weakref import WeakValueDictionary

from turnkeeper.play.engine import background
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.play.history import log
from turnkeeper.store.queries import steps
from turnkeeper.store.queries.steps import Step, StoredStep
from turnkeeper.ui.reply import File, Reply
from turnkeeper.ui.transport.payload import FILE_BYTES
from turnkeeper.ui.views import rewinds
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.markup import lines, plain
from turnkeeper_rules.refusal import Refused

_WORDINGS: WeakValueDictionary[tuple[Viewer, bytes], asyncio.Task[bytes]] = WeakValueDictionary()
"""Downloads that run together share their work. A key covers all that the words depend on."""
_BATCHES_KEPT = 50
"""Each download keeps its latest batches in `_WORDINGS`, so that one behind it can catch up."""


async def transcript(pipeline: Pipeline, context: PlayContext, everywhere: bool) -> Reply:
    packed = io.BytesIO()
    recent: deque[asyncio.Task[bytes]] = deque(maxlen=_BATCHES_KEPT)
    with gzip.open(packed, "wb", compresslevel=6) as text:
        text.write(f"{context.campaign.name} ({context.rules.title})\n".encode())
        async for batch in log.in_batches(pipeline, context, everywhere=everywhere):
            recent.append(await _wording(pipeline, batch, context.viewer))
            await background.call(text.write, await asyncio.shield(recent[-1]))
            if packed.tell() > FILE_BYTES:
                break
        size = text.tell()
    if size <= FILE_BYTES:
        file = File("transcript.txt", await background.call(gzip.decompress, packed.getvalue()))
    elif packed.tell() <= FILE_BYTES:
        file = File("transcript.txt.gz", packed.getvalue())
    else:
        raise Refused("Even compressed, this log is over Discord's 10 MiB. Read it here instead.")
    return Reply("The log so far. Times are UTC.", files=[file], private=True)


async def _wording(
    pipeline: Pipeline, batch: Sequence[StoredStep], viewer: Viewer
) -> asyncio.Task[bytes]:
    """Return the task that words a batch, which another download may have started."""
    undos = {}
    if rows := [row for row in batch if row.kind in ("undo", "redo")]:
        async with pipeline.database.reading() as connection:
            read = [await steps.with_targets(connection, steps.decode(row)) for row in rows]
        undos = {step.id: await background.call(_entry, step, viewer) for step in read}
    # A member is told more than others only of events that hold their id.
    if viewer.member and not any(viewer.member in row.story for row in batch):
        viewer = Viewer(viewer.gm)
    key = viewer, await background.call(_digest, batch, undos)
    if (task := _WORDINGS.get(key)) is None:
        task = _WORDINGS[key] = asyncio.create_task(_word(batch, undos, viewer))
    return task


def _digest(batch: Sequence[StoredStep], undos: Mapping[int, str]) -> bytes:
    parts = (f"{row.at} {row.undone} {undos.get(row.id)!r} {row.story}" for row in batch)
    return hashlib.sha256("\0".join((str(batch[0].id), *parts)).encode()).digest()


async def _word(batch: Sequence[StoredStep], undos: Mapping[int, str], viewer: Viewer) -> bytes:
    entries = []

    def work() -> Iterator[None]:
        for row in batch:
            entries.append(undos[row.id] if row.id in undos else _entry(steps.decode(row), viewer))
            yield

    await background.finish(work())
    return "".join(entries).encode()


def _entry(step: Step, viewer: Viewer) -> str:
    described = plain(lines(rewinds.describe(step, viewer))).splitlines()
    if not described:
        return ""
    when = datetime.fromtimestamp(step.at, UTC).strftime("%Y-%m-%d %H:%M")
    heading = f"{when} (undone)" if step.undone and not step.targets else when
    return "\n".join(["", heading, *(f"    {line}" for line in described), ""])
