"""`/time`."""

from functools import partial

from discord import Interaction, app_commands
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals import proposing
from turnkeeper.ui.flow import play_long, show
from turnkeeper.ui.reply import BLUE, Card, Reply, Response
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.games.dummies import display
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.markup import lines, md

from .party_actions import PassTime
from .targets import Group, group

who_option = app_commands.describe(who="Names, or a place; by default, all who are in no fight.")


class Time(commands.GroupCog, name="time"):
    """The party's clocks."""

    @command("pass")
    @who_option
    async def pass_(
        self, interaction: Interaction, duration: str, who: Group | None = None
    ) -> Reply:
        """GM or party: let time pass, for chores and Wear. It is no rest.

        Args:
            duration: Such as 10 min, 3 days or 1 month.
        """

        def choose(context: PlayContext) -> PassTime:
            return PassTime(group(context, who), durations.parse(duration))

        use_case = partial(proposing.lead_long, what="let time pass", choose=choose)
        return await play_long(interaction, use_case)

    @command()
    async def show(self, interaction: Interaction) -> Response:
        """What time it is for each character, and what they are busy with."""
        return await show(interaction, _clocks)


def _clocks(context: PlayContext) -> Reply:
    context.require_rules(Dummies)
    living = [each for each in context.roster if context.viewer.sees(each) and not each.has(DEAD)]
    body = lines(display.clocks(living)) or md("Nobody yet. Use `/character create`.")
    return Reply(cards=[Card("Time", body, colour=BLUE)], private=True)
