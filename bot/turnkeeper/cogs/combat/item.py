"""`/item`."""

from typing import Any

from discord import Interaction, app_commands
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Count, Say, action_options, as_option
from turnkeeper.play.combat import items
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.play.shop import shopping
from turnkeeper.ui.autocomplete.suggest import Actor, Kind, Targets
from turnkeeper.ui.autocomplete.suggest_items import (
    ActorOrPile,
    Fallen,
    LooseItems,
    OnSale,
    OwnAmounts,
    OwnItems,
    Saleable,
)
from turnkeeper.ui.flow import play
from turnkeeper.ui.reply import Reply
from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.gear.item_lists import Traits

_kind_option = app_commands.describe(
    kind="What sort of thing it is, such as a kind of weapon.",
)


class ItemCommands(commands.GroupCog, name="item"):
    """Handle gear."""

    @command()
    @_kind_option
    @as_option
    async def add(
        self,
        interaction: Interaction,
        name: str,
        kind: Kind | None = None,
        count: Count | None = None,
        as_: ActorOrPile | None = None,
        **extras: Any,
    ) -> Reply:
        """Gain gear. Everyday names imply their kind.

        Args:
            name: The item, or a list: sword, 5 rations, 30 coins, ruby worth 200.
            count: How many.
        """
        traits = Traits(kind=kind, extras=extras)
        return await play(interaction, items.add, name, count, traits, as_)

    @command()
    @action_options
    async def use(
        self,
        interaction: Interaction,
        name: OwnAmounts,
        count: Count | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Spend, eat, light or use up something.

        Args:
            name: The item, or a list.
            count: How many. Without it, one, unless the name starts with all.
        """
        return await play(
            interaction, items.handle, verbs.use, name, count, ActionOptions(as_, say, done)
        )

    @command()
    @action_options
    async def drop(
        self,
        interaction: Interaction,
        name: OwnAmounts,
        count: Count | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Leave gear on this channel's pile.

        Args:
            name: The item, or a list.
            count: How many. Without it, torch means one, and torches all of them.
        """
        return await play(
            interaction, items.handle, verbs.drop, name, count, ActionOptions(as_, say, done)
        )

    @command()
    @action_options
    @app_commands.rename(from_="from")
    async def take(
        self,
        interaction: Interaction,
        name: LooseItems,
        count: Count | None = None,
        from_: Fallen | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Take gear from the pile, from the fallen, or out of storage.

        Args:
            name: The item, a list, or all.
            count: How many. Without it, torch means one, and torches all of them.
            from_: Which of the fallen has it.
        """
        options = ActionOptions(as_, say, done)
        return await play(interaction, items.take, name, count, from_, options)

    @command()
    @action_options
    async def give(
        self,
        interaction: Interaction,
        name: OwnAmounts,
        to: Targets,
        count: Count | None = None,
        as_: ActorOrPile | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Hand gear to someone.

        Args:
            name: The item, or a list.
            to: Who gets it. The party splits it evenly.
            count: How many. Without it, torch means one, and torches all of them.
        """
        return await play(interaction, items.give, name, count, to, ActionOptions(as_, say, done))

    @command()
    @action_options
    async def equip(
        self,
        interaction: Interaction,
        name: OwnItems,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        **extras: Any,
    ) -> Reply:
        """Wield or wear something.

        Args:
            name: The item, or a list.
        """
        return await play(interaction, items.equip, name, extras, ActionOptions(as_, say, done))

    @command()
    @action_options
    async def stow(
        self,
        interaction: Interaction,
        name: OwnItems,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        **extras: Any,
    ) -> Reply:
        """Put away or take off what is equipped.

        Args:
            name: The item, or a list.
        """
        return await play(interaction, items.stow, name, extras, ActionOptions(as_, say, done))

    @command()
    @action_options
    async def store(
        self,
        interaction: Interaction,
        name: OwnAmounts,
        count: Count | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Leave gear in a secure place.

        Args:
            name: The item, or a list.
            count: How many. Without it, torch means one, and torches all of them.
        """
        return await play(
            interaction, items.handle, verbs.store, name, count, ActionOptions(as_, say, done)
        )

    @command()
    @as_option
    async def buy(
        self,
        interaction: Interaction,
        name: OnSale,
        count: Count | None = None,
        as_: Actor | None = None,
    ) -> Reply:
        """Buy from the shop.

        Args:
            name: The item, or a list: sword, 14 rations.
            count: How many.
        """
        return await play(interaction, shopping.buy, name, count, as_)

    @command()
    @as_option
    async def sell(
        self,
        interaction: Interaction,
        name: Saleable,
        count: Count | None = None,
        as_: Actor | None = None,
    ) -> Reply:
        """Sell gear for half of its price, or treasure for its worth.

        Args:
            name: The item, a list, or treasure for all of that.
            count: How many. Without it, torch means one, and torches all of them.
        """
        return await play(interaction, shopping.sell, name, count, as_)

    @command("set")
    @_kind_option
    @as_option
    async def set_traits(
        self,
        interaction: Interaction,
        name: OwnItems,
        kind: Kind | None = None,
        count: Count | None = None,
        as_: Actor | None = None,
        **extras: Any,
    ) -> Reply:
        """GM: change an item.

        Args:
            name: The item.
            count: How many there are.
        """
        traits = Traits(kind=kind, extras=extras)
        return await play(interaction, items.edit, name, count, traits, as_)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ItemCommands())
