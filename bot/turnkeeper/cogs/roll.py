"""Free rolls and macros, which work anywhere: in DMs, and in servers that do not have the bot."""

from dataclasses import replace
from functools import partial
from typing import cast

from discord import Interaction
from discord.ext import commands

from turnkeeper.play.rolls import button_rolls, free_rolls, macros
from turnkeeper.play.rolls.free_rolls import Visibility
from turnkeeper.ui.autocomplete.suggest_dice import DiceText, MacroName
from turnkeeper.ui.flow import reading
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import rolls
from turnkeeper_rules.dice import DiceError
from turnkeeper_rules.markup import lines, md

from .declare import command
from .parameters import anywhere


class Roll(commands.Cog):
    @command()
    @anywhere
    async def roll(
        self, interaction: Interaction, dice: DiceText, visibility: Visibility = "public"
    ) -> Reply:
        """Roll dice, such as 1d20+5, 4d6kh3 or one of your macros.

        Args:
            dice: What to roll. It can name your character's stats.
            visibility: Who sees it: everyone, only you, or you and the GM.
        """
        if visibility == "me":
            defer_privately(interaction)
        try:
            reply = await _roll(interaction, dice, visibility)
        except DiceError as error:
            return await rolls.readings(interaction, error, "roll", visibility)
        pipeline = services_of(interaction).pipeline
        return replace(
            reply, afterwards=partial(macros.remember, pipeline, interaction.user.id, dice)
        )


@anywhere
class Macros(commands.GroupCog, name="macro"):
    """Name the rolls that you make often."""

    @command()
    async def save(self, interaction: Interaction, name: str, dice: str) -> Reply:
        """Save a roll under a name, to use in /roll. You can keep 100.

        Args:
            name: One word of up to 32 letters, digits and underscores, such as fireball.
            dice: The roll. It can use your other macros, and your character's stats.
        """
        defer_privately(interaction)
        pipeline = services_of(interaction).pipeline
        saved, old = await macros.save(pipeline, caller_of(interaction), name, dice)
        text = (
            md("Saved **{}**: {}", saved, free_rolls.one_line(dice)),
            old and md("It was: {}", old),
            md("-# Use it by name, alone or in a sum: /roll {}", saved),
        )
        return Reply(lines(text), private=True)

    @command("list")
    async def list_(self, interaction: Interaction) -> Reply:
        """See your macros."""
        return await _list_macros(interaction, 0, replaces=False)

    @command()
    async def delete(self, interaction: Interaction, name: MacroName) -> Reply:
        """Delete one of your macros.

        Args:
            name: Its whole name.
        """
        defer_privately(interaction)
        deleted = await macros.delete(services_of(interaction).pipeline, interaction.user.id, name)
        return Reply(md("Deleted **{}**, which was: {}", *deleted), private=True)


@control("roll")
async def roll_pressed(interaction: Interaction, visibility: str, argument: str) -> Reply:
    """Roll again, or a reading. Whoever presses makes the roll, as their own."""
    if visibility == "me":
        defer_privately(interaction)
    text = await button_rolls.from_argument(services_of(interaction).pipeline, argument)
    try:
        return await _roll(interaction, text, cast(Visibility, visibility))
    except DiceError as error:
        return await rolls.readings(interaction, error, "roll", visibility)


@control("secret_roll")
async def secret_roll(interaction: Interaction, step: str) -> Reply:
    defer_privately(interaction)
    async with reading(interaction) as context:
        rolled = await free_rolls.secret_roll(context, int(step))
    again = await rolls.again_button(interaction, rolled.again, "gm")
    return Reply(rolled.describe(context.viewer), rows=[[again]], private=True)


@control("macros")
async def macro_page(interaction: Interaction, page: str) -> Reply:
    return await _list_macros(interaction, int(page), replaces=True)


async def _roll(interaction: Interaction, text: str, visibility: Visibility) -> Reply:
    made = await free_rolls.roll(
        services_of(interaction).pipeline, caller_of(interaction), text, visibility
    )
    presser = interaction.user.id if interaction.message and visibility != "me" else None
    if visibility == "gm":
        return rolls.notice(made, presser)
    again = await rolls.again_button(interaction, made.again, visibility)
    return rolls.result(made, again, private=visibility == "me", presser=presser)


async def _list_macros(interaction: Interaction, page: int, *, replaces: bool) -> Reply:
    defer_privately(interaction)
    saved = await macros.saved(services_of(interaction).pipeline, interaction.user.id)
    return rolls.macro_list(saved, page, replaces=replaces)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Roll())
    await bot.add_cog(Macros())
