"""Asking the players for a check."""

from typing import Any

from discord import Interaction
from discord.app_commands import Transform
from discord.ext import commands

from turnkeeper.play.asks import asking
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.autocomplete.suggest import Ability, Suggest, Targets
from turnkeeper.ui.flow import play, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.views.by_post import ask_rolls
from turnkeeper_rules.core.interface.values import Check

from .declare import command
from .parameters import Difficulty


def _skills_of_the_roster(context: PlayContext, options: Any) -> list[str]:
    context.require_gm("ask for a check")
    rules = context.rules
    names = {name for each in context.roster for name in rules.stats_of(each)}
    return sorted(filter(rules.stats.is_skill, names))


RostersSkill = Transform[str, Suggest(_skills_of_the_roster)]


class Asking(commands.Cog):
    @command()
    async def ask(
        self,
        interaction: Interaction,
        ability: Ability,
        skill: RostersSkill | None = None,
        difficulty: Difficulty | None = None,
        who: Targets | None = None,
        secret: bool = False,
        **extras: Any,
    ) -> Reply:
        """GM: ask the party for a check. Each player gets a ping and a Roll button.

        Args:
            ability: The ability to test.
            skill: A Skill that helps.
            difficulty: How hard it is.
            who: A name, a list or a group. By default, the party.
            secret: Only you see the difficulty and the results.
        """
        check = Check(ability=ability, skill=skill, difficulty=difficulty, extras=extras)
        return await play(interaction, asking.ask, check, who, secret=secret)


@control("ask_roll")
async def roll_pressed(interaction: Interaction, ask_id: str) -> Reply:
    return await play(interaction, asking.roll_mine, ask_id)


@control("ask_rest")
async def roll_the_rest_pressed(interaction: Interaction, ask_id: str) -> Reply:
    return await play(interaction, asking.roll_the_rest, ask_id)


@control("ask_results")
async def results_pressed(interaction: Interaction, ask_id: str) -> Response:
    return await show(interaction, ask_rolls, ask_id)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Asking())
