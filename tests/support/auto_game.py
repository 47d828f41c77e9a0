"""A game on the stand-in in which nearly all of the time goes on monsters' turns."""

import time
from itertools import cycle

from tests.support.counted_game import Table
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.play.history import log
from turnkeeper_rules.core.combat import turns

ORCS = 60
"""More than one transaction has time for."""


class AutoTable(Table):
    """Ada keeps ending her turn, and the bot then plays a crowd that can hardly hurt her."""

    async def lay(self):
        await self.do(self.gm, "campaign start", ruleset="d20")
        await self.do(self.gm, "campaign set", option="monsters", value="auto")
        await self.do(self.ann, "character create", name="Ada", stats="hp 999, ac 30")
        await self.do(self.gm, "encounter start")
        await self.add(name="Orc", stats="hp 9, ac 9; action Jab: +0, 1 piercing", count=ORCS)
        await self.do(self.ann, "encounter join")
        return self

    async def pass_turn(self):
        await self.send(self.ann, "done")

    async def audit(self, database):
        """Check that no turn was skipped or repeated. Return how many there were, and who is up."""
        caller = Caller(channel_id=self.channel.id, now=int(time.time()))
        async with Pipeline(database).reading(caller, snapshot=True) as context:
            events = [event async for step in log.walk(context) for event in step.events]
        fight = context.table.fight
        ended = [event.who.id for event in events if isinstance(event, turns.TurnEnded)]
        order = cycle(id for slot in fight.order for id in slot.members)
        assert ended == [next(order) for _ in ended]
        assert list(fight.spent) == [next(order)]
        assert fight.turn == len(ended) + 1
        return len(ended), turns.up(context.table)[0].name
