"""`/move`, and the controls for moving without typing."""

from discord import Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Say, action_options, as_option
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.play.map import exploring, moving
from turnkeeper.ui.autocomplete.suggest import Actor, Targets
from turnkeeper.ui.autocomplete.suggest_map import Destination
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.map import move_panel
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport.controls import chosen, control
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.refusal import Refused


class Moving(commands.Cog):
    @command()
    @action_options
    async def move(
        self,
        interaction: Interaction,
        to: Destination | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        order: Targets | None = None,
    ) -> Reply:
        """Move, by the cheapest path if there is a map.

        Args:
            to: A square such as D4, or a creature to go up to. Leave it out to pick from menus.
            order: The party's marching order, from the front. Then as:party moves everyone.
        """
        options = ActionOptions(as_, say, done)
        if order is not None:
            return await play(interaction, moving.set_order, order, to, options)
        if to is not None:
            return await play(interaction, moving.move, to, options)
        async with reading(interaction) as context:
            group = moving.movers(context, as_) if context.table.map else []
        if not group or not positions.is_on_map(context.table, group[0]):
            return await play(interaction, moving.move_without_map, options)
        if say or done:
            raise Refused("Say where in “to”: a square such as D4, or a creature to go up to.")
        is_choice = as_ and (len(group) == 1 or moving.may_lead(context))
        return move_panel.panel(context, moving.key_of(group) if is_choice else "")

    @command()
    @as_option
    async def search(self, interaction: Interaction, as_: Actor | None = None) -> Reply:
        """Spend ten minutes looking for traps and secret doors within 30 ft."""
        return await play(interaction, exploring.search, as_)


@control("walk")
async def move_pressed(interaction: Interaction, key: str) -> Response:
    return await show(interaction, move_panel.panel, key, replaces=bool(key))


@control("walk_as")
async def mover_chosen(interaction: Interaction) -> Response:
    return await show(interaction, move_panel.panel, chosen(interaction), replaces=True)


@control("walk_column")
async def column_chosen(interaction: Interaction, key: str, _menu: str) -> Response:
    return await show(interaction, move_panel.panel, key, int(chosen(interaction)), replaces=True)


@control("walk_to")
async def destination_chosen(interaction: Interaction, key: str, start: str, _menu: str) -> Reply:
    return await play(interaction, moving.press, key, start, chosen(interaction))


@control("door")
async def door_pressed(interaction: Interaction, name: str, opens: str) -> Reply:
    return await play(interaction, moving.press_door, name, opens=opens == "1")


@control("go_on")
async def go_on_pressed(interaction: Interaction, start: str) -> Reply:
    return await play(interaction, exploring.go_on, start)


@control("search")
async def search_pressed(interaction: Interaction) -> Reply:
    return await play(interaction, exploring.search, PARTY)


@control("lock")
async def lock_pressed(interaction: Interaction, name: str, task: str) -> Reply:
    return await play(interaction, exploring.work_on_lock, name, picks=task == "pick")


@control("disarm")
async def disarm_pressed(interaction: Interaction, *corners: str) -> Reply:
    return await play(interaction, exploring.disarm, ":".join(corners))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Moving())
