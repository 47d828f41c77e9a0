"""One player and a hireling, against monsters that play themselves, fight after fight."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, cast

import discord
import simcord

from turnkeeper.client import Turnkeeper
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.ui.flow import reading
from turnkeeper.ui.reply import Button, Reply
from turnkeeper.ui.transport import posting
from turnkeeper.ui.transport.controls import control
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.markup import md
from turnkeeper_rules.refusal import Refused

from . import dungeon, guide

_TOPIC = "You are {hero}. The bot plays the rest."
_OPENING = """\
**You are {hero}.** The bot plays {friend} and your foes. Use the newest buttons.
To type a command such as `/help`, pick it from the list that opens."""
_AFTERWARDS = Reply(
    md("Another fight starts with you both healed. To be the GM as well, run `make demo`."),
    rows=[[Button("Fight again", "demo_again", style=discord.ButtonStyle.primary)]],
)
_ASKED_AGAIN = "More foes are coming."


@control("demo_again")
async def _again_pressed(interaction: discord.Interaction) -> Reply:
    """Only say so: the simulator takes one action at a time, so `keep_going` does the rest."""
    async with reading(interaction) as context:
        if context.encounter:
            raise Refused("Finish this fight first. /encounter show has its buttons.")
    return Reply(_ASKED_AGAIN)


async def start_campaign(
    env: simcord.Env, rules: AnyRuleset
) -> tuple[simcord.ChannelHandle, simcord.MemberActor, simcord.MemberActor]:
    """Make the party and draw the dungeon. Return the channel, the GM and the player."""
    hero, friend, *_ = rules.examples
    guild = env.create_guild("Turnkeeper demo")
    channel = guild.create_text_channel("the-dungeon", topic=_TOPIC.format(hero=hero))
    gm, player = (guild.add_member(env.create_user(name)) for name in ("GM", "You"))
    await gm.slash(channel, "campaign start", ruleset=rules.key)
    await gm.slash(channel, "campaign set", option="monsters", value="auto")
    await gm.slash(channel, "campaign set", option="players_lead", value="on")
    await player.slash(channel, "character create", name=hero, stats=rules.examples[hero])
    await gm.slash(channel, "party hire", name=friend, stats=rules.examples[friend])
    await dungeon.draw(gm, channel)
    return channel, gm, player


@dataclass
class Solo:
    """Does the little that is left for a GM, so that the visitor never has to be one."""

    env: simcord.Env
    rules: AnyRuleset
    channel: simcord.ChannelHandle
    gm: simcord.MemberActor
    player: simcord.MemberActor
    fresh_party: Sequence[AnyCreature] = ()
    _has_offered: bool = False

    @classmethod
    async def set_up(cls, env: simcord.Env, rules: AnyRuleset) -> Self:
        hero, friend, *_ = rules.examples
        channel, gm, player = await start_campaign(env, rules)
        solo = cls(env, rules, channel, gm, player)
        solo.fresh_party = (await solo._look()).roster
        await solo._open_fight()
        await guide.post(channel, _OPENING.format(hero=hero, friend=friend))
        await solo._join()
        return solo

    async def keep_going(self) -> None:
        """Offer another fight once one has ended, and open it once the visitor has asked."""
        if (await self._look()).encounter:
            return
        newest = self.channel.last_message
        if not self._has_offered:
            self._has_offered = True
            await posting.post(self.env.bot, self.channel.id, _AFTERWARDS)
        elif newest and newest.content == _ASKED_AGAIN:
            self._has_offered = False
            await self._pipeline.run(self._caller, self._restore_party)
            await self._open_fight()
            await self._join()

    async def _join(self) -> None:
        await self.player.slash(self.channel, "encounter join")
        await self.keep_going()  # The dice may settle a fight before the visitor's first turn.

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
