"""Playing by post: standing orders, being away, and the turns that wait on someone."""

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from turnkeeper.play.by_post import absence, orders, turns_due
from turnkeeper.ui.autocomplete.suggest import Ordered, OrderedFoe, OrderedStyle, Weapon
from turnkeeper.ui.flow import play
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import by_post as views
from turnkeeper_rules.core.model.state import Flight, Moment

from .declare import command
from .parameters import Feet, as_option


class ByPost(commands.Cog):
    @command()
    @app_commands.allowed_contexts(guilds=True, dms=True)
    async def turns(self, interaction: Interaction) -> Reply:
        """List every fight and check that is waiting on you, in any server."""
        defer_privately(interaction)
        pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
        return views.turns_due(await turns_due.waiting_on(pipeline, caller), caller.channel_id)

    @command()
    async def away(
        self, interaction: Interaction, duration: str, player: discord.User | None = None
    ) -> Reply:
        """Have your turns in this campaign resolve at once, by standing orders or by passing.

        Args:
            duration: How long, such as 3 days.
            player: GM: someone else who is away.
        """
        return await play(interaction, absence.go_away, duration, player.id if player else None)

    @command()
    async def back(self, interaction: Interaction, player: discord.User | None = None) -> Reply:
        """Take your own turns again.

        Args:
            player: GM: someone else who is back.
        """
        return await play(interaction, absence.come_back, player.id if player else None)


@control("mark_away")
async def mark_away_pressed(interaction: Interaction, creature_id: str) -> Reply:
    return await play(interaction, absence.mark_away, creature_id)


class Orders(commands.GroupCog, name="orders"):
    """Say what a character or a monster does when you are not there."""

    @command("set")
    @as_option
    async def set_orders(
        self,
        interaction: Interaction,
        target: OrderedFoe | None = None,
        weapon: Weapon | None = None,
        distance: Feet | None = None,
        when: Moment | None = None,
        style: OrderedStyle | None = None,
        flee: Flight | None = None,
        spend: bool | None = None,
        as_: Ordered | None = None,
        bestiary: bool = False,
    ) -> Reply:
        """Say how the bot plays a turn. What you leave out stays as it was.

        Args:
            target: A foe, or a kind such as weakest. It resets the weapon and the distance.
            weapon: By default, the one in hand.
            distance: Feet to the target, for a shot.
            when: deadline: when you miss one. turn: your next turn, at once. always: every turn.
            style: smart, charge, keep away, hold (never move), or guard and an ally's name.
            flee: How badly hurt it is when it runs. By default, never.
            spend: Use slots and limited actions. By default, only monsters do.
            bestiary: GM: also keep these orders with the monster in the bestiary.
        """
        request = orders.Request(
            target=target,
            weapon=weapon,
            distance=distance,
            when=when,
            style=style,
            flee=flee,
            spend=spend,
        )
        return await play(interaction, orders.give, as_, request, bestiary)

    @command()
    @as_option
    async def clear(
        self, interaction: Interaction, as_: Ordered | None = None, bestiary: bool = False
    ) -> Reply:
        """Withdraw your standing orders.

        Args:
            bestiary: GM: also withdraw those kept with the monster in the bestiary.
        """
        return await play(interaction, orders.withdraw, as_, bestiary)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ByPost())
    await bot.add_cog(Orders())
