"""The log of an export that is being imported: checked a step at a time, and held compressed."""

import json
import re
import zlib
from collections.abc import Mapping, Set
from dataclasses import replace

from turnkeeper.events.campaign import Noted
from turnkeeper.events.rolls import Rolled
from turnkeeper.play.files import json_files, validation
from turnkeeper.play.files.encoding import MIB
from turnkeeper.play.files.json_files import Damaged
from turnkeeper.play.files.schema import EventEntry, LogEntry
from turnkeeper.store.queries.steps import Imported, story_of
from turnkeeper.store.records import new_id
from turnkeeper.store.stored_events import event_kinds, read_events
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.wording import quote

MOST_AUTHORS = 1000
"""Every command loads all members, so this many are kept. Steps by others get no author."""

_BATCH_CHARACTERS = MIB // 2
_EVENTS_AT_ONCE = 20
_STEP_OVERHEAD = 200
_DEFINED_ID = re.compile(r'"(?:id|token)":"([0-9a-f]{16})"')
_QUOTED_ID = re.compile(r'(?<=")[0-9a-f]{16}(?=")')


class ImportedLog:
    def __init__(self) -> None:
        self.authors: dict[str, str] = {}
        """The id that each author's member is to have, by Discord id."""
        self.ids: set[str] = set()
        """Those of creatures, waits and the like, some of which only the log still has."""
        self.channels: set[int] = set()
        self.fault: Damaged | None = None
        """The first. It is kept for later, as the rest of the file may explain it better."""
        self._kinds = event_kinds()
        self._count = 0
        self._batches: list[bytes] = []
        self._open: list[Imported] = []
        self._open_size = 0

    def add(self, written: object) -> None:
        if self.fault:
            return
        try:
            with json_files.reading(f"log.{self._count}"):
                self._hold(self._checked(written))
        except Damaged as fault:
            self.fault = fault
        self._count += 1

    def batches(self) -> list[bytes]:
        """Return the steps in order, as batches for `unpack` that one transaction each can take."""
        self._close_batch()
        return self._batches

    def _checked(self, written: object) -> Imported:
        entry = _validated(written)
        for each in entry.events:
            known = each.kind in self._kinds
            validation.require(known, f"this version of the bot has no event {quote(each.kind)}.")
        events = read_events(map(vars, entry.events), extra="forbid")
        for viewer in (GM, PLAYERS):
            viewer.describe(events)
        if entry.by and entry.by not in self.authors and len(self.authors) < MOST_AUTHORS:
            self.authors[entry.by] = new_id()
        author = self.authors.get(entry.by or "")
        # A secret roll or a note stays visible to whoever made it.
        moved = (replace(e, member=author) if isinstance(e, Rolled | Noted) else e for e in events)
        story = story_of(moved, entry.faces)
        self.ids.update(_DEFINED_ID.findall(story))
        channel_id = int(entry.channel) if entry.channel else None
        self.channels.update(filter(None, [channel_id]))
        return Imported(author, entry.at, entry.undone, story, channel_id)

    def _hold(self, step: Imported) -> None:
        self._open.append(step)
        self._open_size += len(step.story) + _STEP_OVERHEAD
        if self._open_size > _BATCH_CHARACTERS:
            self._close_batch()

    def _close_batch(self) -> None:
        if self._open:
            self._batches.append(zlib.compress(json.dumps(self._open).encode(), 1))
        self._open, self._open_size = [], 0


def _validated(written: object) -> LogEntry:
    """Validate many events a few at a time, since no other thread runs during one call."""
    if not isinstance(written, dict) or not isinstance(events := written.get("events"), list):
        return json_files.validated(LogEntry, written)
    entry = json_files.validated(LogEntry, written | {"events": events[:_EVENTS_AT_ONCE]})
    rest = (json_files.validated(EventEntry, each) for each in events[_EVENTS_AT_ONCE:])
    entry.events += tuple(rest)
    return entry


def unpack(batch: bytes, new_ids: Mapping[str, str], public: Set[int]) -> list[Imported]:
    """Return a batch's steps. Only those of `public` channels move to the importing channel."""

    def renamed(story: str) -> str:
        return _QUOTED_ID.sub(lambda found: new_ids.get(found[0], found[0]), story)

    steps = map(Imported._make, json.loads(zlib.decompress(batch)))
    moved = (
        each._replace(channel_id=None) if each.channel_id in public else each for each in steps
    )
    return [each._replace(story=renamed(each.story)) for each in moved]
