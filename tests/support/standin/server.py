"""A stand-in for Discord on loopback, and the means to play against a bot connected to it.

    async with StandIn() as discord:
        gm, table = discord.user("gm", admin=True), discord.channel()
        async with BotProcess(discord, database_url):
            answer = await discord.slash(gm, table, "encounter add", name="Goblin")

An interaction is sent at once and returns an `Answer`. Await that for the reply, or collect
many without awaiting to make a burst.
"""

import asyncio
import time

from aiohttp import web
from discord import InteractionType as Kind

from tests.support.standin import inputs
from tests.support.standin.answers import PATIENCE_SECONDS, Answer
from tests.support.standin.gateway import Gateway
from tests.support.standin.limits import FILE_BYTES
from tests.support.standin.rest import PREFIX, Fault, Rest
from tests.support.standin.world import (
    DISCORD_EPOCH_MS,
    Channel,
    Guild,
    Thread,
    User,
    World,
    snowflake,
)

# 720,720 divides by every number up to 16, so guild n is on shard n modulo any such count.
FIRST_GUILD_MS = DISCORD_EPOCH_MS + 720_720 * 200_000


class StandIn:
    """Discord's gateway and REST API on an ephemeral port, as an async context manager."""

    token = "stand-in-token"

    def __init__(self):
        self.world = World()
        self.gateway = Gateway(self.world, self.token)
        self._rest = Rest(self.world, self.token)

    async def __aenter__(self):
        application = web.Application(client_max_size=10 * FILE_BYTES)
        application.add_routes([web.get("/gateway", self.gateway.serve), *self._rest.routes()])
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        # A burst opens a connection for each reply, and a refused one would wait a second to retry.
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.world.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        self.gateway.close()
        await self._runner.cleanup()

    @property
    def api_url(self):
        return self.world.url + PREFIX

    @property
    def calls(self):
        """Every REST call so far, oldest first."""
        return self._rest.calls

    def calls_to(self, route):
        """Return the calls to one function of `routes`, or to "unknown" for those it lacks."""
        return [call for call in self.calls if call.route == route]

    def commands(self, guild=None):
        """Return the commands registered globally, and in this guild if one is given."""
        local = self.world.commands.get(guild.id, []) if guild else []
        return [*self.world.commands.get(None, []), *local]

    def user(self, name, **traits):
        user = User(name, **traits)
        self.world.users[user.id] = user
        return user

    def guild(self, name="guild", id=None):
        """Add a guild; the first is on shard 0, the next on shard 1, and so on in rotation."""
        guild = Guild(name, id or snowflake(FIRST_GUILD_MS + len(self.world.guilds)))
        self.world.guilds[guild.id] = guild
        self.gateway.dispatch(guild, "GUILD_CREATE", guild.payload())
        return guild

    def channel(self, name="table", guild=None, **traits):
        """Add a text channel, by default to the first guild."""
        guild = guild or next(iter(self.world.guilds.values()), None) or self.guild()
        return self._open(Channel(name, guild, **traits), "CHANNEL_CREATE")

    def thread(self, parent, name="thread"):
        return self._open(Thread(name, parent.guild, parent=parent), "THREAD_CREATE")

    def _open(self, channel, event):
        self.world.channels[channel.id] = channel
        channel.guild.channels.append(channel)
        self.gateway.dispatch(channel.guild, event, channel.payload())
        return channel

    def archive(self, thread, *, locked=False):
        thread.archived, thread.locked = True, locked
        self.gateway.dispatch(thread.guild, "THREAD_UPDATE", thread.payload())

    def file(self, name, data):
        """Upload a file, to be given to an attachment option."""
        return self.world.host(name, data)

    def slash(self, user, channel, command, /, **options):
        """Use a registered command, such as "encounter add"."""
        data = inputs.command_data(self.commands(channel.guild), command, options)
        return self.interact(Kind.application_command, user, channel, data)

    def autocomplete(self, user, channel, command, /, **options):
        """Ask for suggestions for the last option given; they arrive in `choices`."""
        focused = list(options)[-1]
        data = inputs.command_data(self.commands(channel.guild), command, options, focused)
        return self.interact(Kind.autocomplete, user, channel, data)

    def click(self, user, message, name, *values):
        """Press a button, or pick values from a menu; `copy.copy` a message to click it stale."""
        component = message.component(name)
        data = {"custom_id": component["custom_id"], "component_type": component["type"]}
        if values:
            data["values"] = list(values)
        source = self.world.messages[message.id]
        return self.interact(Kind.component, user, message.channel, data, source)

    def submit(self, answer, entries):
        """Fill in the modal that an answer opened, naming fields by label or custom id."""
        data = inputs.form_data(answer.form, entries)
        return self.interact(Kind.modal_submit, answer.user, answer.channel, data, answer.source)

    def interact(self, kind, user, channel, data, source=None):
        """Send an interaction with exactly this data."""
        answer = Answer(self.world, kind, user, channel, data, source)
        self.world.answers[answer.token] = answer
        self.deliver(answer)
        return answer

    def deliver(self, answer):
        """Announce an interaction; a second call makes the bot receive it twice."""
        self.gateway.dispatch(answer.channel.guild, "INTERACTION_CREATE", answer.payload())

    def fail(self, route, status, **how):
        """Answer the next call to a function of `routes` with an error.

        `times` may be `math.inf`, `channel` narrows it, `code` and `retry_after` fill in the
        error, and `after_effect=True` carries the request out before failing it.
        """
        return self._rest.inject(Fault(route, status, **how))

    async def until(self, condition, patience=PATIENCE_SECONDS):
        """Wait for a function to return something true, and return that."""
        deadline = time.monotonic() + patience
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Gave up after {patience} s; last calls: {self.calls[-5:]}")
            await asyncio.sleep(0.005)
        return result
