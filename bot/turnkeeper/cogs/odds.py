"""`/odds`. The work is done in a worker process, with no database connection held."""

from dataclasses import replace
from typing import Any

from discord import Interaction
from discord.ext import commands

from turnkeeper.play.odds import estimates, matchups
from turnkeeper.play.rolls import button_rolls, free_rolls
from turnkeeper.ui.autocomplete.suggest import Ability, Actor, Foe, Skill, Weapon
from turnkeeper.ui.autocomplete.suggest_dice import DiceText
from turnkeeper.ui.flow import reading
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import chart, rolls
from turnkeeper.ui.views import odds as views
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.odds.checks import check_odds
from turnkeeper_rules.core.odds.forecast import forecasts
from turnkeeper_rules.dice import DiceError

from .declare import command
from .parameters import Difficulty, Feet, anywhere, as_option


# Discord sets this for a whole command. With no campaign, all but `roll` say so.
@anywhere
class Odds(commands.GroupCog, name="odds"):
    """Work out the chances of a roll, an attack, a check or a fight."""

    @command()
    async def roll(
        self, interaction: Interaction, dice: DiceText, at_least: int | None = None
    ) -> Reply:
        """See a roll's mean, range and chances, or how often a comparison succeeds, with a chart.

        Args:
            dice: One roll, as you would type it in /roll.
            at_least: Also give the chance of this total or more.
        """
        defer_privately(interaction)
        return await _of_roll(interaction, dice, at_least)

    @command()
    @as_option
    async def attack(
        self,
        interaction: Interaction,
        target: Foe,
        weapon: Weapon | None = None,
        distance: Feet | None = None,
        as_: Actor | None = None,
        **extras: Any,
    ) -> Reply:
        """See an attack's exact chance to hit and to drop its target. Only you see the answer.

        Args:
            target: Whom you would attack.
            weapon: By default, the one in hand.
            distance: Feet to the target, for a shot.
        """
        defer_privately(interaction)
        attack = Attack(weapon=weapon, distance=distance, extras=extras)
        async with reading(interaction) as context:
            matchup = matchups.matchup(context, target, as_, attack)
        asked = matchup.table, matchup.viewer, matchup.attacker, matchup.target, attack
        found = await services_of(interaction).workers.run(interaction.user.id, forecasts, *asked)
        return views.of_attack(matchup, attack, found)

    @command()
    @as_option
    async def check(
        self,
        interaction: Interaction,
        ability: Ability,
        skill: Skill | None = None,
        difficulty: Difficulty | None = None,
        as_: Actor | None = None,
        **extras: Any,
    ) -> Reply:
        """See a check's exact chance to succeed. Only you see the answer.

        Args:
            ability: The ability to test.
            skill: A Skill that helps.
            difficulty: How hard it is.
        """
        defer_privately(interaction)
        check = Check(ability=ability, skill=skill, difficulty=difficulty, extras=extras)
        async with reading(interaction) as context:
            table, creature = matchups.checker(context, as_, check)
        workers = services_of(interaction).workers
        odds = await workers.run(interaction.user.id, check_odds, table, creature, check)
        return views.of_check(creature, odds)

    @command()
    async def encounter(self, interaction: Interaction) -> Reply:
        """GM: play this fight out many times, to see who is likely to win."""
        defer_privately(interaction)
        async with reading(interaction) as context:
            table, left_out = matchups.fight(context)
        found = estimates.of_fight(services_of(interaction).workers, interaction.user.id, table)
        replies = (views.of_fight(table, estimate, left_out) async for estimate in found)
        return replace(await anext(replies), revisions=replies)


@control("odds")
async def reading_pressed(interaction: Interaction, at_least: str, argument: str) -> Reply:
    defer_privately(interaction)
    text = await button_rolls.from_argument(services_of(interaction).pipeline, argument)
    return await _of_roll(interaction, text, int(at_least) if at_least else None)


async def _of_roll(interaction: Interaction, dice: str, at_least: int | None) -> Reply:
    """Return a roll's odds, or a button for each thing that it may have meant."""
    services = services_of(interaction)
    try:
        text = await free_rolls.written_out(services.pipeline, caller_of(interaction), dice)
        summary = await services.workers.run(interaction.user.id, chart.summarize, text, at_least)
    except DiceError as error:
        return await rolls.readings(
            interaction, error, "odds", "" if at_least is None else at_least
        )
    return views.of_roll(summary, at_least)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Odds())
