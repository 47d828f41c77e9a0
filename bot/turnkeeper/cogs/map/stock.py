"""The commands of `/map` that have to do with stock, and their controls."""

from discord import Interaction

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Difficulty
from turnkeeper.play.dungeon import arrivals, stocking
from turnkeeper.ui.autocomplete.suggest import Save
from turnkeeper.ui.autocomplete.suggest_tables import TableName
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.map import rooms
from turnkeeper.ui.reply import Form, Reply, Response
from turnkeeper.ui.transport.controls import chosen, control, filled_in
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper_rules.core.dungeon.contents import Contents


class StockCommands:
    @command()
    async def stock(
        self,
        interaction: Interaction,
        at: str,
        text: str | None = None,
        monsters: str | None = None,
        loot: str | None = None,
        damage: str | None = None,
        save: Save | None = None,
        half: bool | None = None,
        table: TableName | None = None,
        find: Difficulty | None = None,
        disarm: Difficulty | None = None,
        stairs: str | None = None,
    ) -> Reply:
        """GM: prepare a place in secret. A part that is given as none is removed.

        Args:
            at: A square, a block or a list; all of an imported dungeon's rooms; or its notes.
            text: Is posted when the party first sees the place.
            monsters: From the bestiary, such as 3 Goblins, Ogre asleep, Hermit peaceful.
            loot: Joins the pile when someone enters and no foe stands.
            damage: Of a trap, which goes off once.
            save: An ability and a difficulty, against the trap.
            half: A successful save takes half.
            table: Is rolled now. A row can be 2 Orcs. Loot: axe. Trap: [[2d6]], dex 12, half.
            find: The difficulty of finding the trap.
            disarm: The difficulty of disarming it.
            stairs: The saved map that this leads to, such as Crypt, or Crypt at D4.
        """
        defer_privately(interaction)
        given = Contents(
            text=text,
            monsters=monsters,
            loot=loot,
            damage=damage,
            save=save,
            half=half,
            find=find,
            disarm=disarm,
            stairs=stairs,
        )
        return await play(interaction, stocking.stock, at, given, table)

    @command("rooms")
    async def list_rooms(self, interaction: Interaction) -> Response:
        """GM: list what is stocked, and change or remove it."""
        return await show(interaction, rooms.page)

    @command()
    async def sneak(self, interaction: Interaction) -> Reply:
        """Have the party sneak, at half its pace, or stop sneaking."""
        return await play(interaction, arrivals.sneak)


@control("rooms")
async def turn_page(interaction: Interaction, number: str) -> Response:
    return await show(interaction, rooms.page, int(number), replaces=True)


@control("room")
async def place_chosen(interaction: Interaction) -> Response:
    return await show(interaction, rooms.place, chosen(interaction))


@control("room_form")
async def open_form(interaction: Interaction, at: str) -> Form:
    async with reading(interaction) as context:
        return rooms.form(context, at)


@control("room_change")
async def form_submitted(interaction: Interaction, at: str) -> Reply:
    form = filled_in(interaction)
    text, monsters, loot, damage, save = (
        form.get(part, "") for part in ("text", "monsters", "loot", "damage", "save")
    )
    defer_privately(interaction)
    given = Contents(text=text, monsters=monsters, loot=loot, damage=damage, save=save)
    return await play(interaction, stocking.change, at, given)


@control("room_remove")
async def remove(interaction: Interaction, at: str) -> Reply:
    defer_privately(interaction)
    return await play(interaction, stocking.remove, at)


@control("stock_notes")
async def use_notes(interaction: Interaction) -> Reply:
    defer_privately(interaction)
    return await play(interaction, stocking.stock, "notes", Contents())


@control("disturb")
async def attack(interaction: Interaction, id: str) -> Reply:
    return await play(interaction, arrivals.disturb, id)
