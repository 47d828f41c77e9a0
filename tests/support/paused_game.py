"""A game on the stand-in in which nearly every command pauses, or answers a pause."""

import time

from tests.support.counted_game import Table
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.play.history import log
from turnkeeper_rules.core.combat.choices import Answered, RestDropped
from turnkeeper_rules.games.dummies.combat.events import Attacked

ADA = "max_injuries 100, monstrous, weapon sword, shield steel, block ask"
TIMES = 3


class PausedTable(Table):
    """A thug keeps attacking Ada, who is asked about each hit. The GM heals her meanwhile."""

    async def lay(self):
        await self.do(self.gm, "campaign start", ruleset="dummies")
        await self.do(self.ann, "character create", name="Ada", stats=ADA)
        await self.do(self.gm, "encounter start")
        await self.do(self.ann, "encounter join")
        await self.add(name="Thug", stats="weapon sword, monstrous")
        await self.do(self.gm, "encounter begin")
        return self

    async def attack_or_answer(self):
        [shown] = (await self.send(self.ann, "encounter show")).messages
        if "Does Ada block?" in shown.text:
            await self.send(self.gm, "heal", target="Ada", amount="3 injuries")
            await self.discord.click(self.ann, shown, "Take it")
        else:
            options = {"as": "Thug", "times": TIMES, "cost": 0, "modifier": 10, "say": "Again"}
            await self.send(self.gm, "attack", target="Ada", **options)

    async def audit(self, database):
        """Check that each attack was rolled once and each hit asked once. Count the answers."""
        caller = Caller(channel_id=self.channel.id, now=int(time.time()))
        async with Pipeline(database).reading(caller, snapshot=True) as context:
            events = [event async for step in log.walk(context) for event in step.events]
        commands = []
        for event in events:
            assert not isinstance(event, RestDropped)
            if event.kind == "narrated":
                commands.append([])
            elif isinstance(event, Attacked):
                commands[-1].append(event.roll.passed)
        is_waiting = context.table.pause is not None
        finished = commands[:-1] if is_waiting else commands
        answers = sum(isinstance(event, Answered) for event in events)
        assert all(len(attacks) == TIMES for attacks in finished), commands
        assert sum(map(sum, commands)) == answers + is_waiting
        return answers
