"""Run the real bot in this process with no network, so that only its own work is timed."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import discord
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

from tests.support.standin import inputs
from tests.support.standin.answers import Answer
from tests.support.standin.world import BOT, Channel, Guild, User, World, snowflake
from turnkeeper.client import Turnkeeper
from turnkeeper.store.admin.migrate import migrate

_EPHEMERAL = 64


class _Wire(AsyncWebhookAdapter):
    """Takes a reply where discord.py would put it on the network."""

    replied: "asyncio.Future[tuple[float, dict[str, Any]]]"

    async def request(self, *_: Any, payload: Any = None, **__: Any) -> Any:
        json.dumps(payload)
        if self.replied.done():  # The edit that adds a map's picture.
            return {"id": str(snowflake()), "type": 0, "content": ""}
        self.replied.set_result((time.perf_counter(), payload["data"]))
        return {"interaction": {"id": "1", "response_message_id": str(snowflake())}}


class Rig:
    def __init__(self, bot: Turnkeeper) -> None:
        self.bot = bot
        self.gm, self.player = User("gm"), User("player")
        self._guild = Guild("guild", snowflake())
        self._world, self._wire = World(), _Wire()
        self.commands = [each.to_dict(bot.tree) | {"id": "1"} for each in bot.tree.get_commands()]
        self._posted = False
        self.started = 0.0
        """When the latest command arrived."""
        bot.http.request = self._take_post
        bot._connection._add_guild_from_data(self._guild.payload())

    async def _take_post(self, *_: Any, **__: Any) -> dict[str, Any]:
        """Take an ordinary message, or its edit, where discord.py would put it on the network."""
        self._posted = True
        return {"id": str(snowflake()), "type": 0, "content": ""}

    def channel(self) -> Channel:
        return Channel("table", self._guild)

    async def slash(self, user: User, channel: Channel, command: str, **options: object) -> float:
        """Seconds from the gateway's event to the reply. What follows the reply is waited out."""
        data = inputs.command_data(self.commands, command, options)
        return await self._send(discord.InteractionType.application_command, user, channel, data)

    async def suggest(self, user: User, channel: Channel, command: str, **typed: str) -> float:
        """Seconds from the gateway's event to the suggestions for one option."""
        data = inputs.command_data(self.commands, command, typed, focused=next(iter(typed)))
        return await self._send(discord.InteractionType.autocomplete, user, channel, data)

    async def _send(
        self, kind: discord.InteractionType, user: User, channel: Channel, data: dict[str, Any]
    ) -> float:
        event = Answer(self._world, kind, user, channel, data).payload()
        async_context.set(self._wire)
        self._wire.replied = asyncio.get_running_loop().create_future()
        others, self._posted = asyncio.all_tasks(), False
        self.started = time.perf_counter()
        self.bot._connection.parse_interaction_create(event)
        replied, message = await self._wire.replied
        await asyncio.gather(*(asyncio.all_tasks() - others))
        # A command with secret options is answered in private too, but is then posted.
        if message.get("flags", 0) & _EPHEMERAL and not self._posted:
            raise RuntimeError(f"/{data['name']} was refused: {message['content']}")
        return replied - self.started

    async def fight(self, creatures: int) -> "Fight":
        channel = self.channel()
        await self.slash(self.gm, channel, "campaign start", ruleset="dance")
        stats = "kick 1, bad 0, smart 0, weapon d4"
        await self.slash(self.player, channel, "character create", name="Brak", stats=stats)
        await self.slash(self.gm, channel, "encounter start")
        await self.slash(self.player, channel, "encounter join")
        await self.slash(
            self.gm, channel, "encounter add", name="Orc", stats=stats, count=creatures - 1
        )
        await self.slash(self.gm, channel, "encounter begin")
        return Fight(self, channel, creatures)


class Fight:
    """One in which every attack hits and ends a turn, so that every reply carries the tracker."""

    def __init__(self, rig: Rig, channel: Channel, creatures: int) -> None:
        self._rig, self.channel = rig, channel
        # Every die shows its highest face, so all tie, and the order is that of joining.
        self._attackers = cycle(range(creatures))
        self._attacks = 0

    async def attack(self) -> float:
        rig, attacker = self._rig, next(self._attackers)
        user, target = (rig.gm, "Brak") if attacker else (rig.player, "Orc 1")
        seconds = await rig.slash(user, self.channel, "attack", target=target, done=True)
        self._attacks += 1
        if self._attacks % 10 == 0:
            for name in ("Brak", "Orc 1"):
                await rig.slash(rig.gm, self.channel, "heal", target=name, amount="20")
        return seconds


@asynccontextmanager
async def open_rig(file: Path) -> AsyncIterator[Rig]:
    async with Turnkeeper(f"sqlite:///{file}", die=lambda sides: sides) as bot:
        bot._connection.user = discord.ClientUser(state=bot._connection, data=BOT.payload())
        await migrate(bot.database)
        await bot.load_cogs()
        yield Rig(bot)
