"""A whole campaign, written as one JSON file that can be sent and imported.

The log is read from its newest step, a batch at a time, until the file is full. So neither memory
nor time grows with what does not fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_json

from turnkeeper.events.campaign import Announced
from turnkeeper.play.engine import background
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.play.files.encoding import UPLOAD_BYTES
from turnkeeper.play.files.maps import exports as map_exports
from turnkeeper.play.files.maps.imports import MOST_MAPS
from turnkeeper.play.history import log
from turnkeeper.store.queries import campaigns, steps
from turnkeeper.store.queries.steps import StoredStep
from turnkeeper.store.records import (
    Ask,
    Character,
    Encounter,
    Homebrew,
    Monster,
    Pile,
    SavedMap,
    SavedTable,
    Shop,
)
from turnkeeper.store.stored_events import write_events
from turnkeeper_rules.refusal import Refused

from . import checking, entries
from .export_file import ExportFile

_GAP = write_events([Announced("✂️ The log before this point was too long to come along.")])
_ASK_THE_HOST = "Ask the bot's host for a copy of the database."


@dataclass(frozen=True)
class Exported:
    name: str
    """The campaign's."""
    data: bytes
    extension: str
    left_out: int
    """How many of the log's oldest steps did not fit."""
    private_channels: int
    """How many of its channels some player cannot see."""


async def export(pipeline: Pipeline, caller: Caller, room: int = UPLOAD_BYTES) -> Exported:
    """Write the file: compressed if need be, and only then cut."""
    async with pipeline.reading(caller, snapshot=True) as context:
        context.require_gm("export the campaign")
        played_in = await campaigns.played_in(context.records.connection, context.campaign.id)
        public = context.shared(played_in)
        for kind in (Character, Encounter, Ask, Pile, Monster, SavedTable, Homebrew, Shop):
            await context.records.read(kind)
        jpegs = await map_exports.gather(context)
        left_out, last = await steps.count_and_last(context.records.connection, context.campaign.id)
    _require_importable(context)
    file = await background.call(lambda: ExportFile(entries.head(context, jpegs, public), room))
    if file.is_overfull:
        raise Refused(
            "Even compressed and without its log, this campaign is too big for one file. "
            + _ASK_THE_HOST
        )
    gap = None
    batches = log.in_batches(pipeline, context, everywhere=True, backwards=True, beyond=last + 1)
    async for batch in batches:
        taken = await background.call(_add_steps, file, context, batch)
        left_out -= taken
        if taken < len(batch):
            gap = to_json({"at": batch[taken].at, "events": _GAP})
            break
    await background.finish(file.finish(gap))
    private = len(played_in) - len(public)
    return Exported(context.campaign.name, file.data, file.extension, left_out, private)


def _add_steps(file: ExportFile, context: PlayContext, newest_first: Sequence[StoredStep]) -> int:
    return file.add_older([_logged(context, each) for each in newest_first])


def _logged(context: PlayContext, step: StoredStep) -> bytes:
    """Write a `LogEntry`. Events are exported as they are stored, so they need no decoding."""
    events, story = steps.split_story(step.story)
    entry = {
        "channel": str(step.channel_id),
        "at": step.at,
        "by": entries.user_of(context, step.member_id),
        "undone": step.undone and not story.targets,
        "faces": story.faces,
    }
    return b'%s,"events":%s}' % (to_json(entry).removesuffix(b"}"), events.encode())


def _require_importable(context: PlayContext) -> None:
    """Refuse to write a file that an import would refuse."""
    records, characters = context.records, context.characters.values()
    retired = sum(each.retired for each in characters)
    lying = sum(len(each.items) for each in records.all(Pile).values())
    for what, count, most in (
        ("creatures in play", len(characters) - retired, checking.MOST_CREATURES),
        ("retired characters", retired, checking.MOST_CREATURES),
        ("fights", len(records.all(Encounter)), checking.MOST_FIGHTS),
        ("open asks", len(records.all(Ask)), checking.MOST_ASKS),
        ("maps", len(records.all(SavedMap)), MOST_MAPS),
        ("items on the ground", lying, checking.MOST_LOOSE_ITEMS),
    ):
        if count > most:
            raise Refused(
                f"An export holds {most:,} {what}, and this campaign has {count:,}. {_ASK_THE_HOST}"
            )
