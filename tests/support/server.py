"""The real bot under simcord, on a real database, with the checks that simcord leaves out."""

import asyncio
import re
from contextlib import asynccontextmanager

import discord
import simcord
from simcord.backend.models import Overwrite
from simcord.components import walk_components
from sqlalchemy import literal, select, union_all

from tests.support import shortcuts
from tests.support.scripted_table import Script
from turnkeeper import create_bot
from turnkeeper.play.engine.caller import Caller
from turnkeeper.store import tables
from turnkeeper.ui.transport.fitting import length
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.markup import Markup, plain

BRAK = "kick 4, bad 3, smart 2"
MIRA = "kick 3, bad 2, smart 5"
GOBLIN = "kick 2, bad 1, smart 1"

# One statement, since some tests read these thousands of times.
_EVERY_DOCUMENT = union_all(
    *(
        select(literal(table.name), table.c.id, table.c.document)
        for table in tables.metadata.sorted_tables
        if "document" in table.c
    )
)


class Post:
    """One message of the bot's."""

    def __init__(self, server, record, result=None):
        self.server, self.record, self.result = server, record, result
        embeds = record.embeds
        parts = [part for e in embeds for part in (e.get("title"), e.get("description"))]
        parts += [e.get("footer", {}).get("text") for e in embeds]
        assert length(record.content) <= 2000
        assert sum(length(part or "") for part in parts) <= 6000
        assert not record.mention_everyone
        assert not record.ping_role_ids
        self.raw = "\n".join(filter(None, [record.content, *parts]))
        self.text = plain(Markup(re.sub(r"<(/[a-z -]+):\d+>", r"\1", self.raw)))
        self.aside = None
        """What the command's sender was told in private, beside this."""
        self.private = bool(record.flags & 64)
        self.pings = list(record.ping_user_ids)
        self.buttons = [c["label"] for c in walk_components(record.components) if "label" in c]

    @property
    def handle(self):
        return simcord.ResponseMessage(self.server.env, self.record)

    async def file(self):
        [attachment] = self.handle.attachments
        data = await attachment.read()
        assert len(data) <= 10 * 1024 * 1024
        return data

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{'private' if self.private else 'public'} {self.text!r} {self.buttons}>"


class Person:
    def __init__(self, server, actor):
        self.server, self.actor, self.id = server, actor, actor.id

    async def __call__(self, command, *, faces=(), where=None, **options):
        """Run a command that must work, with these dice and no others."""
        post = await self.attempt(command, faces=faces, where=where, **options)
        assert not self.server.refusals, post
        return post

    async def refused(self, command, because, /, **options):
        """Run a command that must be refused with these words."""
        return await self.server.refusal(self.attempt(command, **options), because)

    async def attempt(self, command, *, faces=(), where=None, **options):
        return await self.server.post(self.slash(command, where, **options), faces)

    def slash(self, command, where=None, /, **options):
        options = {name.rstrip("_"): value for name, value in options.items()}
        options = {k: v.actor if isinstance(v, Person) else v for k, v in options.items()}
        return self.actor.slash(where or self.server.channel, command, **options)

    async def retire(self, **options):
        """Retire a character, and say yes when asked."""
        return await self.click(await self("character retire", **options), "Retire")

    async def click(self, post, label, *, faces=()):
        return await self.server.post(self.actor.click(post.handle, label=label), faces)

    async def choose(self, post, label, *, faces=()):
        """Pick from a message's menu."""
        [menu] = [each for each in walk_components(post.record.components) if "options" in each]
        return await self.server.post(self.actor.select(post.handle, [_value(menu, label)]), faces)

    async def submit(self, shown, *, faces=(), **typed):
        """Send a form. Fields that are not named keep what they were filled in with."""
        values = {}
        for field in shown.fields.values():
            key = field["custom_id"]
            given = typed.get(key, typed.get(key + "_", field.get("value")))
            if given is not None:
                picked = given if isinstance(given, list) else [given]
                is_menu = "options" in field
                values[key] = [_value(field, label) for label in picked] if is_menu else given
        return await self.server.post(self.actor.submit_modal(shown.result, values), faces)

    async def suggestions(self, command, option, typed="", /, *, where=None, **filled):
        filled = {name.rstrip("_"): value for name, value in filled.items()}
        where = where or self.server.channel
        offered = await self.actor.autocomplete(where, command, option, typed, **filled)
        assert len(offered) <= 25
        assert all(0 < length(each["name"]) <= 100 >= length(each["value"]) for each in offered)
        return [each["value"] for each in offered]


class OpenForm:
    def __init__(self, result):
        self.result = result
        self.title = result.modal["title"]
        self.fields = {
            e["component"]["custom_id"]: e["component"] for e in result.modal["components"]
        }


class SimulatedServer:
    """A server with a GM, two players and one channel."""

    def __init__(self, env, url, die):
        self.env, self.url, self.die = env, url, die
        self.refusals = []
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.gm, self.ann, self.ben = (self.person(name) for name in ("gm", "ann", "ben"))

    def person(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))]
        user = self.env.create_user(name)
        return Person(self, self.guild.add_member(user, roles=roles if permissions else []))

    def channel_without(self, **denied):
        """A channel in which the bot alone lacks some permissions."""
        channel = self.guild.create_text_channel("restricted")
        _, deny = discord.PermissionOverwrite(**denied).pair()
        overwrite = Overwrite(self.env.bot.user.id, 1, 0, deny.value)
        self.env.backend.set_overwrite(channel.id, overwrite)
        return channel

    def sends(self):
        """Every attempt to post an ordinary message."""
        requests = self.env.http_requests
        return [
            each for each in requests if each.method == "POST" and each.path.endswith("/messages")
        ]

    def direct_messages(self, person):
        return self.posts(self.env.backend.get_dm_channel(person.id))

    def thread(self, name="thread", parent=None):
        thread = self.env.backend.create_thread((parent or self.channel).id, name, self.gm.id)
        return simcord.ChannelHandle(self.env, self.guild, thread)

    def channel_for(self, *people):
        """A channel that only the bot and these people can see."""
        channel = self.guild.create_text_channel("private")
        view = discord.Permissions.view_channel.flag
        self.env.backend.set_overwrite(channel.id, Overwrite(self.guild.id, 0, 0, view))
        for each in (self.env.bot.user, *people):
            self.env.backend.set_overwrite(channel.id, Overwrite(each.id, 1, view, 0))
        return channel

    def private_thread(self, *people, with_bot=True):
        """A private thread of the GM's, with these people in it."""
        backend, kind = self.env.backend, discord.ChannelType.private_thread.value
        thread = backend.create_thread(self.channel.id, "aside", self.gm.id, type=kind)
        for each in (*people, self.env.bot.user) if with_bot else people:
            backend.add_thread_member(thread.id, each.id)
        return simcord.ChannelHandle(self.env, self.guild, thread)

    async def post(self, sending, faces=()):
        self.refusals.clear()
        if faces:
            self.die.faces = list(faces)
        result = await sending
        assert result.acknowledged
        assert not faces or not self.die.faces, (
            f"never rolled: {self.die.faces}, {self.read(result)}"
        )
        return self.read(result)

    def read(self, result):
        if result.modal:
            return OpenForm(result)
        answer = Post(self, result.response._message, result)
        newer = self.env.backend.messages[answer.record.channel_id].values()
        apart = [e for e in newer if e.id > answer.record.id and not e.interaction_metadata]
        if not (answer.private and apart):
            asides = (Post(self, each._message) for each in result.followups if each.ephemeral)
            answer.aside = None if answer.private else next(asides, None)
            return answer
        public = Post(self, apart[0], result)
        public.aside = answer
        return public

    async def refusal(self, posting, because):
        """Await a post that must be a private refusal with these words, and change nothing."""
        assert because.strip(), "Give words that show why it is refused."
        before = await self.rows()
        post = await posting
        assert self.refusals, post
        assert because in post, f"expected {because!r} in {post}"
        assert post.private
        assert await self.rows() == before
        return post

    def posts(self, where=None, *, after=0):
        """Every public message in a channel, oldest first, or those after a message's id."""
        records = self.env.backend.messages.get((where or self.channel).id, {})
        posts = (Post(self, each) for id, each in records.items() if id > after)
        return [each for each in posts if not each.private]

    async def together(self, *senders):
        """Have several commands or clicks reach the bot at the same moment."""
        backend, held = self.env.backend, []
        subscribers, backend.subscribers = backend.subscribers, [lambda *event: held.append(event)]
        results = [await send() for send in senders]
        backend.subscribers = subscribers
        for event in held:
            for subscriber in subscribers:
                subscriber(*event)
        await self.env.settle()
        assert all(result.acknowledged for result in results)
        return [self.read(result) for result in results]

    async def restart(self, *, after=0):
        """Stop the bot, let `after` seconds go by, and start a new one."""
        await self.env.bot.scheduler.stop()
        await self.env.bot.database.close()
        self.env.backend.advance_clock(after)
        await self.env.restart_bot(create_bot(self.url, die=self.die))

    async def wait(self, *, hours=0, minutes=0):
        seconds = 3600 * hours + 60 * minutes
        with shortcuts.skipping_idle_ticks(self.env, seconds):
            await self.env.advance_time(seconds)

    async def context(self, where=None):
        where = where or self.channel
        parent = self.env.backend.get_channel(where.id).parent_id
        caller = Caller(channel_id=where.id, parent_id=parent, now=int(self.env.now().timestamp()))
        async with self.env.bot.services.pipeline.reading(caller) as context:
            return context

    async def creature(self, name, where=None):
        [found] = [
            c for c in (await self.context(where)).table.creatures.values() if c.name == name
        ]
        return found

    async def up(self, where=None):
        """Each creature that may act, with its actions left."""
        table = (await self.context(where)).table
        return {each.name: turns.actions_left(table, each) for each in turns.up(table)}

    async def rows(self):
        """All that undo must restore and a refusal must leave alone."""
        async with self.env.bot.database.reading() as connection:
            return {
                id: document
                for table, id, document in await connection.execute(_EVERY_DOCUMENT)
                # Someone's first command enrols them, which nothing takes back.
                if table != tables.members.name or re.search(r'true|until":\d|"\d+":', document)
            }

    async def dance(self, **options):
        """A campaign of The Slow Dungeon Dance, in which ann plays Brak and ben plays Mira."""
        await self.gm("campaign start", ruleset="dance")
        for option, value in options.items():
            await self.gm("campaign set", option=option, value=value)
        await self.ann("character create", name="Brak", stats=BRAK)
        await self.ben("character create", name="Mira", stats=MIRA)

    async def fight(self, where=None, *, faces=(12, 6, 1)):
        """Brak, Mira and a Goblin, by default in that order. Return the first tracker."""
        await self.gm("encounter start", where=where)
        await self.ann("encounter join", where=where)
        await self.ben("encounter join", where=where)
        await self.gm("encounter add", name="Goblin", stats=GOBLIN, where=where)
        return await self.gm("encounter begin", faces=faces, where=where)

    async def export(self, where=None):
        """The bytes of the campaign's export."""
        return await (await self.gm("campaign export", where=where)).file()


class _PromptEnv(simcord.Env):
    """Looks for whether the bot has finished once the loop is idle, and then every 3 ms."""

    _is_draining = False

    async def _settle_internal(self, **options):
        if not self._is_draining:  # Two at once would keep each other busy.
            await self._drain()
        await super()._settle_internal(**options | {"idle": 0.003})

    async def _drain(self):
        self._is_draining = True
        try:
            for _ in range(10_000):  # Bounded, so that simcord can report a livelock.
                if not self._loop._ready:
                    return
                await asyncio.sleep(0)
        finally:
            self._is_draining = False


@asynccontextmanager
async def open_server(url, die=None):
    die = die or Script()
    env = _PromptEnv(create_bot(url, die=die), settle_timeout=60)
    await env.start()
    try:
        yield SimulatedServer(env, url, die)
    finally:
        await env.shutdown()
        await env.bot.database.close()
    env.raise_errors()


def _value(menu, label):
    return next(each["value"] for each in menu["options"] if each["label"] == label)
