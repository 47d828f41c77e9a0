"""`/reload`, `/drag`, `/item strain` and `/morale`."""

from collections.abc import Callable, Iterator

from discord import Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Say, action_options
from turnkeeper.play.combat.acting import ActionOptions, perform
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves.catalog import moves_of
from turnkeeper.play.moves.move import Move
from turnkeeper.ui.autocomplete.suggest import Actor
from turnkeeper.ui.autocomplete.suggest_items import OwnAmounts, OwnItems
from turnkeeper.ui.flow import play
from turnkeeper.ui.reply import Reply
from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.games.dummies.combat import morale, movement
from turnkeeper_rules.games.dummies.gear import ammunition, wear
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

from .targets import Draggable, Tested, tested


class DummiesActions(commands.Cog):
    @command()
    @action_options
    async def reload(
        self,
        interaction: Interaction,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Load a crossbow in one Action, or a firearm in 10 minutes."""
        return await play(interaction, _perform, ActionOptions(as_, say, done), ammunition.reload)

    @command()
    async def morale(self, interaction: Interaction, target: Tested) -> Reply:
        """GM: call for a Morale check.

        Args:
            target: A creature, a family such as Bandit, or a side.
        """

        def use_case(context: PlayContext) -> None:
            context.require_rules(Dummies)
            context.require_gm("call for Morale")
            morale.check(context.table, tested(context, target))

        return await play(interaction, use_case)


class Drag(commands.GroupCog, name="drag"):
    """Haul more than can be carried."""

    @command()
    @action_options
    async def start(
        self,
        interaction: Interaction,
        what: Draggable,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Haul up to load 24, slowly and unaware.

        Args:
            what: A body, loot, or something new such as: chest weighing 15.
        """

        def rule(table: DummiesTable, me: DummiesCreature) -> None:
            movement.start_dragging(table, me, verbs.read_existing(table, what))

        return await play(interaction, _perform, ActionOptions(as_, say, done), rule)

    @command()
    @action_options
    async def stop(
        self,
        interaction: Interaction,
        leave: OwnAmounts | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Stop dragging. It takes no Action.

        Args:
            leave: What stays behind; by default, any body.
        """

        def rule(table: DummiesTable, me: DummiesCreature) -> None:
            movement.stop_dragging(table, me, verbs.read_existing(table, leave) if leave else ())

        return await play(interaction, _perform, ActionOptions(as_, say, done), rule)


class Item(commands.GroupCog, name="item"):
    """Joins the shared group of this name."""

    @command()
    @action_options
    async def strain(
        self,
        interaction: Interaction,
        name: OwnItems,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Use an item improperly, and check its Wear.

        Args:
            name: The item, or a list.
        """

        def rule(table: DummiesTable, me: DummiesCreature) -> None:
            wear.strain(table, me, verbs.read_existing(table, name))

        return await play(interaction, _perform, ActionOptions(as_, say, done), rule)


@moves_of(Dummies)
def _moves(table: DummiesTable, me: DummiesCreature) -> Iterator[Move]:
    if not positions.is_on_map(table, me):
        yield Move("Move", movement.move, prominent=me.sheet.dragging)
    yield Move("Reload", ammunition.reload, prominent=True)
    yield Move("Stop dragging", movement.stop_dragging, prominent=True)


def _perform(
    context: PlayContext,
    options: ActionOptions,
    rule: Callable[[DummiesTable, DummiesCreature], None],
) -> None:
    context.require_rules(Dummies)
    perform(context, options, rule)
