"""One player and a hireling, against monsters that play themselves, fight after fight."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, cast

import simcord

from turnkeeper.client import Turnkeeper
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import AnyCreature

from . import dungeon, guide

_TOPIC = "The bot plays everyone but you."
_OPENING = """\
**You are {hero}.** The bot plays {friend} and your foes. Use the newest buttons.
To type a command such as `/help`, pick it from the list that opens."""
_AGAIN = (
    "**The demo has healed you both, and more foes are coming.** Press **Join** to fight again."
)


@dataclass
class Solo:
    """Does the little that is left for a GM, so that the visitor never has to be one."""

    env: simcord.Env
    rules: AnyRuleset
    channel: simcord.ChannelHandle
    gm: simcord.MemberActor
    player: simcord.MemberActor
    fresh_party: Sequence[AnyCreature] = ()

    @classmethod
    async def set_up(cls, env: simcord.Env, rules: AnyRuleset) -> Self:
        guild = env.create_guild("Turnkeeper demo")
        channel = guild.create_text_channel("the-dungeon", topic=_TOPIC)
        gm, player = (guild.add_member(env.create_user(name)) for name in ("GM", "You"))
        solo, (hero, friend, *_) = cls(env, rules, channel, gm, player), rules.examples
        await gm.slash(channel, "campaign start", ruleset=rules.key)
        await gm.slash(channel, "campaign set", option="monsters", value="auto")
        await gm.slash(channel, "campaign set", option="players_lead", value="on")
        await player.slash(channel, "character create", name=hero, stats=rules.examples[hero])
        await gm.slash(channel, "party hire", name=friend, stats=rules.examples[friend])
        await dungeon.draw(gm, channel)
        solo.fresh_party = (await solo._look()).roster
        await solo._open_fight()
        await guide.post(channel, _OPENING.format(hero=hero, friend=friend))
        await player.slash(channel, "encounter join")
        return solo

    async def keep_going(self) -> None:
        """Once a fight has ended, put the party back as it was and open another."""
        if (await self._look()).encounter is None:
            await self._pipeline.run(self._caller, self._restore_party)
            await guide.post(self.channel, _AGAIN)
            await self._open_fight()

    async def _open_fight(self) -> None:
        await self.gm.slash(self.channel, "map place", who="party", at="H9")
        await self.gm.slash(self.channel, "encounter start", name="Ambush in the hall")
        await self.gm.slash(
            self.channel, "encounter add", name=self.rules.demo_foe, count=2, at="L8"
        )

    def _restore_party(self, context: PlayContext) -> None:
        for creature in self.fresh_party:
            context.table.put(creature)

    async def _look(self) -> PlayContext:
        async with self._pipeline.reading(self._caller) as context:
            return context

    @property
    def _pipeline(self) -> Pipeline:
        return cast(Turnkeeper, self.env.bot).services.pipeline

    @property
    def _caller(self) -> Caller:
        return Caller(channel_id=self.channel.id, now=int(self.env.now().timestamp()))
