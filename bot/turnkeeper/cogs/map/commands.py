"""`/map`."""

from dataclasses import replace
from functools import partial
from typing import Literal

import discord
from discord import Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.map.stock import StockCommands
from turnkeeper.cogs.parameters import Difficulty, Size, as_option
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files.maps import uploads
from turnkeeper.play.map import maps, moving, placing, relocating, saving
from turnkeeper.ui import attachments
from turnkeeper.ui.autocomplete.suggest import Actor, Targets
from turnkeeper.ui.autocomplete.suggest_map import DoorName, MapName, SavedMapName
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.map import cards, listing, rooms, scene
from turnkeeper.ui.reply import Button, Reply, Response
from turnkeeper.ui.transport.controls import chosen, control
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import fog, positions
from turnkeeper_rules.core.model.events import PLAYERS

Drawable = Literal["wall", "floor", "rough", "door", "locked door", "secret door", "window"]


class MapCommands(StockCommands, commands.GroupCog, name="map"):
    """Play on a battle map."""

    @command()
    async def new(self, interaction: Interaction, size: str | None = None) -> Reply:
        """GM: lay out an open floor, in place of any map here.

        Args:
            size: Squares across and down: 20x15 by default, and 100x100 at most.
        """
        return await play(interaction, maps.new, size)

    @command("import")
    async def import_map(
        self, interaction: Interaction, file: discord.Attachment, size: str | None = None
    ) -> Reply:
        """GM: lay out a map from a file, in place of any map here.

        Args:
            file: A PNG, JPEG or WebP, a Watabou dungeon's JSON, or a Universal VTT file.
            size: A picture's squares across and down, such as 20x15, unless its name has them.
        """
        async with reading(interaction) as context:
            context.require_gm("import a map")
        read = partial(uploads.read, file.filename, size)
        new = await attachments.download(file, read, uploads.UPLOAD_BYTES)
        return await play(interaction, maps.lay_out, new)

    @command()
    async def draw(
        self,
        interaction: Interaction,
        what: Drawable,
        at: str,
        difficulty: Difficulty | None = None,
    ) -> Reply:
        """GM: change what is in some squares.

        Args:
            what: Doors start closed. A window stops movement, not sight. Floor removes thin walls.
            at: A square such as D4, a block such as C2:E5, or a list of them.
            difficulty: Of opening a locked door, or finding a secret one.
        """
        return await play(interaction, maps.draw, what, at, difficulty)

    @command()
    async def place(
        self, interaction: Interaction, who: Targets, at: str, size: Size | None = None
    ) -> Reply:
        """GM: put a creature on a square, or a group on the nearest free ones.

        Args:
            who: A name, a list, a family such as Goblins, or a side such as party.
            at: A square such as D4, or off to take them off the map.
            size: How big they are; by default, as before, or one square.
        """
        return await play(interaction, placing.place, who, at, size)

    @command()
    @as_option
    async def door(self, interaction: Interaction, at: DoorName, as_: Actor | None = None) -> Reply:
        """Open or close a door next to you, for an action in a fight. A GM can reach any.

        Args:
            at: The door's square, such as D4.
        """
        return await play(interaction, moving.use_door, at, as_)

    @command("show")
    async def show_map(self, interaction: Interaction) -> Reply:
        """Show the map, as the party knows it."""
        async with reading(interaction) as context:
            if context.is_gm and not context.table.map and await maps.named(context):
                return replace(await listing.page(context), text="This channel has no map.")
        positions.require_map(context.table)
        card, table = cards.card(context, PLAYERS), context.table
        up = [each for each, _ in fog.located(table, PLAYERS) if turns.is_up(table, each)]
        more = [Button("Whole map", "map_whole")] if card.map and scene.is_cropped(card.map) else []
        moves = cards.moves_of(context, up) or cards.free_moves(context)
        return Reply(cards=[card], rows=[moves, [*more, *rooms.attacks(context), cards.DETAILS]])

    @command()
    async def save(self, interaction: Interaction, name: str, entrance: str | None = None) -> Reply:
        """GM: keep this map and its stock under a name, for the party to go and return to.

        Args:
            name: Stairs lead to it by this name, and so does travel to a place of this name.
            entrance: The square where the party arrives, such as D4.
        """
        return await play(interaction, saving.save, name, entrance)

    @command()
    async def go(self, interaction: Interaction, name: SavedMapName | None = None) -> Reply:
        """GM or party: take the stairs that one of you stands on, or go to a saved map.

        Args:
            name: A saved map. Players can return to those that they left at this place.
        """
        return await play(interaction, saving.go, name)

    @command()
    async def leave(self, interaction: Interaction) -> Reply:
        """GM or party: leave a saved map, which stays as it is until you return."""
        return await play(interaction, saving.leave)

    @command("list")
    async def list_maps(self, interaction: Interaction) -> Response:
        """GM: list the maps and piles of every channel, deleted ones too, and bring one here."""
        return await show(interaction, listing.page)

    @command()
    async def clear(self, interaction: Interaction, name: MapName | None = None) -> Reply:
        """GM: put a map away, with any monsters that wait on it. Play goes on without one.

        Args:
            name: A map in any channel, as /map list has it; by default, the one here.
        """
        return await play(interaction, maps.clear, name)


@control("map_whole")
async def whole_map(interaction: Interaction) -> Response:
    def view(context: PlayContext) -> Reply:
        positions.require_map(context.table)
        return Reply(cards=[cards.card(context, PLAYERS, whole=True)], private=True)

    return await show(interaction, view)


@control("stairs")
async def take_stairs(interaction: Interaction) -> Reply:
    return await play(interaction, saving.go)


@control("map_list")
async def turn_page(interaction: Interaction, number: str) -> Response:
    return await show(interaction, listing.page, int(number), replaces=True)


@control("map_bring")
async def map_or_pile_chosen(interaction: Interaction) -> Reply:
    return await play(interaction, relocating.fetch, chosen(interaction))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(MapCommands())
