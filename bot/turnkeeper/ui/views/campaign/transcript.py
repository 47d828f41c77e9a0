"""The whole log as a text file, written in the background and held compressed."""

import gzip
import io
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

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


async def transcript(pipeline: Pipeline, context: PlayContext, everywhere: bool) -> Reply:
    packed = io.BytesIO()
    with gzip.open(packed, "wb", compresslevel=6) as text:
        text.write(f"{context.campaign.name} ({context.rules.title})\n".encode())
        async for batch in log.in_batches(pipeline, context, everywhere=everywhere):
            async with pipeline.database.reading() as connection:
                undos = {
                    row.id: await steps.with_targets(connection, steps.decode(row))
                    for row in batch
                    if row.kind in ("undo", "redo")
                }
            await background.finish(_write(text, batch, undos, context.viewer))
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


def _write(
    text: gzip.GzipFile, batch: Sequence[StoredStep], undos: Mapping[int, Step], viewer: Viewer
) -> Iterator[None]:
    entries = []
    for each in batch:
        entries.append(_entry(undos.get(each.id) or steps.decode(each), viewer))
        yield
    text.write("".join(entries).encode())


def _entry(step: Step, viewer: Viewer) -> str:
    described = plain(lines(rewinds.describe(step, viewer))).splitlines()
    if not described:
        return ""
    when = datetime.fromtimestamp(step.at, UTC).strftime("%Y-%m-%d %H:%M")
    heading = f"{when} (undone)" if step.undone and not step.targets else when
    return "\n".join(["", heading, *(f"    {line}" for line in described), ""])
