"""`/feature`."""

from typing import Any

from discord import Interaction
from discord.app_commands import Transform
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import as_option
from turnkeeper.play.engine import homebrew
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.autocomplete.suggest import Actor, Suggest
from turnkeeper.ui.flow import play
from turnkeeper.ui.reply import Reply
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.games.d20.compendium import spellbook
from turnkeeper_rules.games.d20.options import edition_of
from turnkeeper_rules.games.d20.ruleset import D20

from .commands import owners


async def _every(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return spellbook.names(await homebrew.texts(context), "feature", edition_of(context.table))


def _listed(context: PlayContext, options: Any) -> list[str]:
    return [*spellbook.of(owners(context, getattr(options, "as"))[0], "feature")]


AnyFeatures = Transform[str, Suggest(_every, listed=True)]
ListedFeatures = Transform[str, Suggest(_listed, listed=True)]


class FeatureCommands(commands.GroupCog, name="feature"):
    """Keep the list of a creature's features."""

    @command()
    @as_option
    async def add(
        self, interaction: Interaction, name: AnyFeatures, as_: Actor | None = None
    ) -> Reply:
        """Gain features, or choose one in place of a default.

        Args:
            name: A feature or a list, such as Archery, Evasion.
        """

        async def use_case(context: PlayContext) -> None:
            own = await homebrew.texts(context)
            for owner in owners(context, as_):
                sheets.require_editable(context.table, owner)
                spellbook.add(context.table, owner, name, own, "feature")

        return await play(interaction, use_case)

    @command()
    @as_option
    async def remove(
        self, interaction: Interaction, name: ListedFeatures, as_: Actor | None = None
    ) -> Reply:
        """Give up features.

        Args:
            name: A feature or a list.
        """

        def use_case(context: PlayContext) -> None:
            for owner in owners(context, as_):
                sheets.require_editable(context.table, owner)
                spellbook.remove(context.table, owner, name, "feature")

        return await play(interaction, use_case)
