"""Games on the stand-in in which nearly every command pauses, or answers a pause."""

import time

from tests.support.counted_game import Table
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.play.history import log
from turnkeeper_rules.core.combat.choices import Answered, RestDropped

TIMES = 3


class PausedTable(Table):
    """A thug keeps attacking Ada, who is asked about each hit. The GM heals her meanwhile."""

    ruleset = "dummies"
    ada = "max_injuries 100, monstrous, weapon sword, shield steel, block ask"
    thug = "weapon sword, monstrous"
    attack = (("times", TIMES), ("cost", 0), ("modifier", 10))
    question, answer, healing = "Does Ada block?", "Take it", "3 injuries"

    @staticmethod
    def is_asked_about(attacked):
        return attacked.roll.passed

    async def lay(self):
        await self.do(self.gm, "campaign start", ruleset=self.ruleset)
        await self.do(self.ann, "character create", name="Ada", stats=self.ada)
        await self.do(self.gm, "encounter start")
        await self.do(self.ann, "encounter join")
        await self.add(name="Thug", stats=self.thug)
        await self.do(self.gm, "encounter begin")
        return self

    async def attack_or_answer(self):
        [shown] = (await self.send(self.ann, "encounter show")).messages
        if self.question in shown.text:
            await self.send(self.gm, "heal", target="Ada", amount=self.healing)
            await self.discord.click(self.ann, shown, self.answer)
        else:
            options = {"as": "Thug", "say": "Again", **dict(self.attack)}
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
            elif type(event).__name__ == "Attacked":  # Each game has its own.
                commands[-1].append(self.is_asked_about(event))
        is_waiting = context.table.pause is not None
        finished = commands[:-1] if is_waiting else commands
        answers = sum(isinstance(event, Answered) for event in events)
        assert all(len(attacks) == TIMES for attacks in finished), commands
        assert sum(map(sum, commands)) == answers + is_waiting
        return answers


class ShieldedTable(PausedTable):
    """The same in d20, where Ada's Shield would turn any hit but a critical one."""

    ruleset = "d20"
    ada = (
        "hp 200, ac 12; counter Slots: 1; action Shield: "
        "reaction when hit, self, gives shielded (+20 AC) until next turn, uses Slots"
    )
    thug = f"hp 9, ac 9; action Jab: +10, 1 piercing; action Flurry: {TIMES} Jab"
    attack = (("weapon", "Flurry"),)
    question, answer, healing = "Does Ada use Shield?", "No", "3"

    @staticmethod
    def is_asked_about(attacked):
        return attacked.verdict == "hit"
