"""A small and a large campaign of each game, which are built once and put back after each use."""

import asyncio
import hashlib
import json
import shutil
import sqlite3
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import discord
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

from benchmarks.rig import Rig, open_rig
from tests.support.standin import inputs
from tests.support.standin.answers import DEFERRALS, Answer
from tests.support.standin.messages import Message
from tests.support.standin.world import Channel, File, Guild, User, World, snowflake
from turnkeeper.store import tables
from turnkeeper.ui.transport import respond
from turnkeeper_rules.catalog import RULESETS

CACHE = Path(tempfile.gettempdir()) / "turnkeeper-features"
GM, PLAYER, OTHER = User("gm", id=1 << 58), User("ann", id=2 << 58), User("ben", id=3 << 58)
GUILD = Guild("guild", 4 << 58)
TABLE, ELSEWHERE = Channel("table", GUILD, id=6 << 58), Channel("other", GUILD, id=7 << 58)
GUILD.channels += TABLE, ELSEWHERE
STATS = {
    "dance": {"kick": 2, "bad": 1, "smart": 1},
    "dummies": {"str": 12, "dex": 9, "fighting": 1},
    "d20": {"hp": 11, "ac": 12, "dex": 12},
}
SPELL = "level: 1; does: +{attack}, 2d6 cold"
_RECIPE = Path(__file__).read_bytes() + Path(tables.__file__).read_bytes()
_VERSION = hashlib.sha256(_RECIPE).hexdigest()[:8]
_HEROES = {"d20": "cleric 3, hill dwarf, starting gear"}

Payload = dict[str, Any]


class Size(NamedTuple):
    allies: int
    foes: int
    monsters: int
    tables: int
    rows: int
    map: str


SIZES = {"small": Size(2, 3, 3, 2, 6, "30x20"), "large": Size(19, 179, 1990, 40, 495, "100x100")}


class Unexercised(Exception):
    """The feature was refused, or had nothing to offer."""


@dataclass
class Heard:
    """The answer to one interaction."""

    seconds: float
    """Of processor time, until the answer."""
    in_all: float
    """With what follows the answer, such as the map's picture."""
    messages: list[Payload]
    files: list[File]
    message_id: int


class _Wire(AsyncWebhookAdapter):
    """Takes what the bot sends, and notes when it first sent more than a deferral."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[Payload] = []
        self.files: list[File] = []
        self.answered, self.message_id = 0.0, snowflake()

    async def request(
        self, *_: Any, payload: Any = None, multipart: Any = None, **rest: Any
    ) -> Any:
        multipart = multipart or rest.get("form") or []
        sent = multipart[0]["value"] if multipart else json.dumps(payload or rest.get("json") or {})
        now, body = time.process_time(), json.loads(sent)
        if body.get("type") not in {deferral.value for deferral in DEFERRALS}:
            self.answered = self.answered or now
            self.messages.append(body.get("data", body))
        self.files += (File(part["filename"], part["value"].read()) for part in multipart[1:])
        if "type" in body:
            return {"interaction": {"id": "1", "response_message_id": str(self.message_id)}}
        return Message(TABLE, id=self.message_id).payload()


class Campaign:
    def __init__(self, rig: Rig, ruleset: str, live: sqlite3.Connection | None = None) -> None:
        self._live, self._version = live, None
        self.bot, self.commands, self.ruleset = rig.bot, rig.commands, ruleset
        self.bot.services.pipeline.die = lambda sides: sides * 3 // 4 or 1
        self.bot._connection._add_guild_from_data(GUILD.payload())
        self.bot.http.get_from_cdn = self._download
        self._upload = b""

    async def _download(self, url: str) -> bytes:
        return self._upload

    async def slash(
        self, user: User, command: str, /, *, where: Channel = TABLE, **options: object
    ) -> Heard:
        if isinstance(file := options.get("file"), File):
            self._upload = file.data
        data = inputs.command_data(self.commands, command, options)
        return await self.send(discord.InteractionType.application_command, user, where, data)

    async def send(
        self,
        kind: discord.InteractionType,
        user: User,
        where: Channel,
        data: Payload,
        source: Message | None = None,
    ) -> Heard:
        event, wire = Answer(World(), kind, user, where, data, source).payload(), _Wire()
        async_context.set(wire)
        self.bot.http.request = wire.request
        errors, explain = [], respond.explain
        with patch.object(respond, "explain", lambda error: errors.append(error) or explain(error)):
            others, started = asyncio.all_tasks(), time.process_time()
            self.bot._connection.parse_interaction_create(event)
            await asyncio.gather(*(asyncio.all_tasks() - others))
            ended = time.process_time()
        if errors or not wire.answered:
            raise Unexercised(errors[0] if errors else "There was no answer.")
        return Heard(
            wire.answered - started, ended - started, wire.messages, wire.files, wire.message_id
        )

    async def restore(self) -> None:
        """Put back each row that differs from the campaign as it was built."""
        assert self._live
        await self.bot.services.outbox.flush()
        await self.bot.services.pipeline.writer.until_idle()
        [(version,)] = self._live.execute("PRAGMA data_version")
        if version == self._version:
            return
        self._version = version
        with self._live:
            for statement in _RESTORE:
                self._live.execute(statement)


def _restoring() -> Iterator[str]:
    for name, table in tables.metadata.tables.items():
        every = [f'"{column.name}"' for column in table.c]
        # A document never changes without its revision, and is slow to compare.
        same = " AND ".join(f"a.{c} IS b.{c}" for c in every if c != '"document"')
        twin = f"SELECT 1 FROM built.{name} b WHERE b.rowid = a.rowid AND {same}"
        yield f"DELETE FROM main.{name} AS a WHERE NOT EXISTS ({twin})"
        yield (
            f"INSERT INTO main.{name} (rowid, {', '.join(every)}) SELECT rowid, {', '.join(every)} "
            f"FROM built.{name} WHERE rowid NOT IN (SELECT rowid FROM main.{name})"
        )


_RESTORE = list(_restoring())


@asynccontextmanager
async def open_campaign(ruleset: str, size: str, *, rebuild: bool) -> AsyncIterator[Campaign]:
    built = CACHE / f"{ruleset}-{size}-{_VERSION}.db"
    with tempfile.TemporaryDirectory() as folder:
        if rebuild or not built.exists():
            async with open_rig(new := Path(folder, "new.db")) as rig:
                await _build(Campaign(rig, ruleset), SIZES[size])
            CACHE.mkdir(exist_ok=True)
            shutil.copy(new, built)
        file = shutil.copy(built, Path(folder, "live.db"))
        async with open_rig(Path(file)) as rig:
            with closing(sqlite3.connect(file)) as live:
                live.execute("PRAGMA synchronous = OFF")
                live.execute("ATTACH ? AS built", (str(built),))
                yield Campaign(rig, ruleset, live)


def monsters(ruleset: str, count: int) -> File:
    header, cells = ",".join(STATS[ruleset]), ",".join(map(str, STATS[ruleset].values()))
    rows = (f"Beast {number} of many,{cells}" for number in range(count))
    return File("beasts.csv", "\n".join([f"name,{header}", *rows]).encode())


def random_table(name: str, rows: int) -> File:
    lines = (f"A curious thing, number {number} of {name}" for number in range(rows))
    return File(f"{name}.txt", "\n".join(lines).encode())


async def _build(campaign: Campaign, size: Size) -> None:
    """It is Hero's turn, beside an Ogre, in a foggy dungeon. Orcs wait behind a wall."""
    ruleset, rules = campaign.ruleset, RULESETS[campaign.ruleset]
    ally, foe = next(iter(rules.examples.values())), list(rules.samples.values())[1]

    async def gm(command: str, **options: object) -> None:
        await campaign.slash(GM, command, **options)

    await gm("campaign start", ruleset=ruleset, name="Saga")
    await campaign.slash(PLAYER, "character create", name="Hero", stats=_HEROES.get(ruleset, ally))
    await campaign.slash(PLAYER, "item add", name="3 ropes")
    await campaign.slash(PLAYER, "macro save", name="zap", dice="2d6")
    await gm("party hire", name="Guard", stats=ally, count=size.allies)
    await gm("bestiary import", file=monsters(ruleset, size.monsters))
    for number in range(size.tables):
        await gm("table import", file=random_table(f"Finds {number}", size.rows))
    if ruleset == "d20":
        await gm("homebrew save", name="Frost Pin", text=SPELL)
    await gm("encounter start")
    await gm("encounter join", character="party")
    await gm("encounter add", name="Ogre", stats=foe)
    await gm("encounter add", name="Orc", stats=foe, count=size.foes - 1)
    await gm("map new", size=size.map)
    await gm("map draw", what="wall", at="M1:M16, A12:H12")
    await gm("map draw", what="door", at="G5")
    for who, at in (("Hero", "H6"), ("Ogre", "I6"), ("Guards", "C3"), ("Orcs", "W9")):
        await gm("map place", who=who, at=at)
    await gm("campaign set", option="fog", value="on")
    await gm("encounter begin")
    await gm("encounter turn", name="Hero")
