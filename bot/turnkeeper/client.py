"""The discord.py client: it puts the parts together, and starts and stops them."""

import logging
import pkgutil
import sys
from functools import partial
from importlib import import_module

import discord
from discord import app_commands
from discord.ext import commands

from turnkeeper.cogs.tree import game_commands, shared_commands
from turnkeeper.play.campaign import erasing
from turnkeeper.play.engine.outbox import Outbox
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.scheduler.loop import Scheduler
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database
from turnkeeper.store.shards import Shards
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport import controls
from turnkeeper.ui.transport.admission import Admission
from turnkeeper.ui.transport.failures import explain
from turnkeeper.ui.transport.respond import respond
from turnkeeper.ui.transport.services import Services
from turnkeeper_rules.core.model.dice_source import Die
from turnkeeper_rules.refusal import Refused

from . import cogs, command_sync, logins
from .workers import Workers

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)

_DRAIN_SECONDS = 20
_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)

log = logging.getLogger(__name__)


class Turnkeeper(commands.AutoShardedBot):
    def __init__(
        self,
        database_url: str,
        *,
        die: Die | None = None,
        shards: Shards | None = None,
        commands_per_minute: int | None = None,
        counts_logins: bool = False,
    ) -> None:
        shards = shards or Shards()
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            shard_count=shards.count,
            shard_ids=list(shards.ids),
        )
        self.database = Database(database_url)
        pipeline = Pipeline(self.database, die)
        self.services = Services(
            pipeline, Outbox(pipeline), Admission(commands_per_minute), Workers()
        )
        self.scheduler = Scheduler(self, self.services, shards)
        self._our_shards = shards
        self._counts_logins = counts_logins

    async def setup_hook(self) -> None:
        await migrate(self.database)
        await self.services.pipeline.gms.load(self.database)
        await erasing.give_up_imports(self.services.pipeline, self._our_shards)
        await self.load_cogs()
        find_ids = command_sync.sync if 0 in self._our_shards.ids else command_sync.look_up
        self.services.command_ids.update(await find_ids(self))
        # Before the scheduler starts, so that no turn is played for someone who cannot act.
        if self._counts_logins:
            await logins.wait_for_enough(self)
        self.scheduler.start()

    async def load_cogs(self) -> None:
        """Build the command tree: the shared commands, and then what each game adds."""
        for found in pkgutil.walk_packages(cogs.__path__, f"{cogs.__name__}."):
            if setup := getattr(import_module(found.name), "setup", None):
                await setup(self)
        shared_commands.extend(self.tree)
        game_commands.add(self.tree)

    async def close(self) -> None:
        await self.services.admission.drain(_DRAIN_SECONDS)
        await self.scheduler.stop()
        await self.services.outbox.flush()
        await self.services.pipeline.writer.until_idle()
        self.services.workers.close()
        await super().close()
        await self.database.close()

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type not in _CONTROLS:
            return
        if routed := controls.route(controls.id_of(interaction)):
            handler, arguments = routed
            await respond(interaction, partial(handler, interaction, *arguments))
        else:
            await _fail(interaction, Refused("This button is from another version of the bot."))

    async def on_error(self, event_method: str, /, *args: object, **kwargs: object) -> None:
        if isinstance(error := sys.exception(), Exception):
            explain(error)

    async def on_shard_ready(self, shard_id: int) -> None:
        log.info("Shard %s is connected to Discord.", shard_id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.scheduler.give_up_on(guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.scheduler.give_up_on(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.scheduler.give_up_on(event.guild_id, event.thread_id)


class _Tree(app_commands.CommandTree[discord.Client]):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """Handle what goes wrong before a command's own code runs."""
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            await _fail(interaction, Refused("That command has changed. Reload Discord and retry."))
        elif isinstance(error, app_commands.TransformerError):
            await _fail(
                interaction, Refused("The bot cannot see that. Check its permissions there.")
            )
        else:
            await _fail(interaction, error)


async def _fail(interaction: discord.Interaction, error: Exception) -> None:
    async def handler() -> Reply:
        raise error

    if interaction.type is not discord.InteractionType.autocomplete:
        await respond(interaction, handler)
