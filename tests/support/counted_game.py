"""A game on the stand-in in which every action can be counted afterwards."""

import asyncio
import itertools
import re
import time
from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import select

from tests.support.standin.answers import PATIENCE_SECONDS
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store.connection.database import Database
from turnkeeper.store.tables import steps

COINS = 100_000
STATS = "kick 3, bad 3, smart 3"

_marks = itertools.count()


@dataclass
class Tally:
    """What the database holds of one table."""

    coins_given: int
    coins_received: int
    turns_ended: int
    saved: set
    """The ids of the interactions that have a step."""


class Table:
    """Brak gives Mira coins, which changes two rows, while the GM ends the turns of a fight."""

    def __init__(self, discord, guild=None):
        self.discord, self.channel = discord, discord.channel(guild=guild)
        self.gm, self.ann, self.ben = (discord.user(name) for name in ("gm", "ann", "ben"))
        self.gifts, self.turns = [], []

    async def lay(self):
        await self.do(self.gm, "campaign start", ruleset="dance")
        await self.do(self.ann, "character create", name="Brak", stats=STATS)
        await self.do(self.ben, "character create", name="Mira", stats=STATS)
        await self.do(self.ann, "item add", name="coin", count=COINS)
        return self

    async def begin_fight(self):
        await self.do(self.gm, "encounter start")
        await self.add(name="Goblin", stats=STATS)
        await self.add(name="Wolf", stats=STATS, side="wolves")
        await self.do(self.gm, "encounter begin")
        return self

    async def add(self, **options):
        """Add monsters. The answer is private, since it would show their stats."""
        answer = await self.send(self.gm, "encounter add", **options)
        assert " the fight (" in answer.text, answer

    def send(self, user, command, **options):
        return self.discord.slash(user, self.channel, command, **options)

    async def do(self, user, command, **options):
        """Use a command that must be answered in public."""
        answer = await self.send(user, command, **options)
        assert is_success(answer), answer
        return answer

    def give(self, say="Here"):
        return self._marked(self.gifts, self.ann, "item give", say, name="1 coin", to="Mira")

    def end_turn(self):
        return self._marked(self.turns, self.gm, "done", "Next")

    def _marked(self, record, user, command, say, **options):
        mark = f"mark{next(_marks):07}"
        record.append(self.send(user, command, say=f"{say}, {mark}", **options))
        record[-1].mark = mark
        return record[-1]

    def tellings(self, answer):
        """The public messages that tell of an action."""
        return self.told()[answer.mark]

    def told(self):
        """The public messages, by the mark of each action that they tell of."""
        found = defaultdict(list)
        for message in self.channel.messages:
            for mark in set(re.findall(r"mark\d+", message.text)):
                found[mark].append(message)
        return found

    async def tally(self, database):
        caller = Caller(channel_id=self.channel.id, now=int(time.time()))
        async with Pipeline(database).reading(caller, snapshot=True) as context:
            query = select(steps.c.interaction_id).where(steps.c.channel_id == self.channel.id)
            saved = set(await context.records.connection.scalars(query))
        coins = {c.name: sum(i.count for i in c.items) for c in context.table.creatures.values()}
        turns = context.table.fight.turn - 1 if context.table.fight else 0
        return Tally(COINS - coins["Brak"], coins["Mira"], turns, saved)

    async def audit(self, database):
        """Check that the game is exactly its saved actions, and return those."""
        tally = await self.tally(database)
        gifts, turns = (
            [a for a in sent if a.id in tally.saved] for sent in (self.gifts, self.turns)
        )
        assert tally.coins_given == tally.coins_received == len(gifts), tally
        assert tally.turns_ended == len(turns), tally
        assert set(self.told()) <= {each.mark for each in (*gifts, *turns)}, "told, but not saved"
        return [*gifts, *turns]


def is_success(answer):
    return answer.finished and not answer.ephemeral and "Nothing changed" not in answer.text


async def laid(discord, count, guilds=(None,)):
    tables = [Table(discord, guilds[number % len(guilds)]) for number in range(count)]
    return await asyncio.gather(*(table.lay() for table in tables))


async def audited(url, *tables):
    """The saved actions of all these tables, each of which has been checked."""
    async with Database(url) as database:
        return [action for table in tables for action in await table.audit(database)]


async def until_all_is_told(url):
    """Wait until every step has its receipt, which is saved a moment after its reply is sent."""
    owed = select(steps.c.id).where(steps.c.tell_at.is_not(None)).limit(1)
    async with Database(url) as database, asyncio.timeout(PATIENCE_SECONDS):
        while True:
            async with database.reading() as connection:
                if await connection.scalar(owed) is None:
                    return
            await asyncio.sleep(0.01)
