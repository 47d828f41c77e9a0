"""`/encounter`."""

from dataclasses import replace
from typing import Any

from discord import Interaction
from discord.app_commands import Range
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Size
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.campaign import bestiary, campaign_options
from turnkeeper.play.combat import encounters, order
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.map.placing import Spot
from turnkeeper.play.proposals import fights
from turnkeeper.ui.autocomplete.suggest import (
    Actor,
    Fighter,
    Fighters,
    FightName,
    Hidden,
    MonsterName,
    OptionName,
    OptionValue,
    Side,
    StatsText,
)
from turnkeeper.ui.flow import play, reading
from turnkeeper.ui.reply import Field, Form, Reply, Response
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.views import reports, sheets
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import clean, fold, nearest, pick


class EncounterCommands(commands.GroupCog, name="encounter"):
    """Run a fight."""

    @command()
    async def start(self, interaction: Interaction, name: str | None = None) -> Reply:
        """GM or party: open a fight in this channel, for players to join.

        Args:
            name: What to call it.
        """
        return await play(interaction, fights.start, name)

    @command()
    async def join(
        self, interaction: Interaction, character: Actor | None = None, **extras: Any
    ) -> Reply:
        """Join the fight.

        Args:
            character: Who joins: a name, a list or party. By default, your character.
        """
        return await play(interaction, encounters.join, character, extras)

    @command()
    async def add(
        self,
        interaction: Interaction,
        name: MonsterName,
        stats: StatsText | None = None,
        count: Range[int, 1, limits.CREATURES_IN_A_FIGHT] = 1,
        side: Side | None = None,
        hidden: bool = False,
        together: bool = False,
        like: MonsterName | None = None,
        at: str | None = None,
        size: Size | None = None,
    ) -> Response:
        """GM: add monsters or hirelings.

        Args:
            name: What they are called.
            stats: Leave it out for the bestiary's, or else a form.
            count: How many; they are numbered.
            side: By default foes. Those added to party stay on after the fight.
            hidden: Players learn nothing of them until they act or are revealed.
            together: They roll once for the order, and share one turn.
            like: A monster of the bestiary whose stats they have, apart from any in “stats”.
            at: Their square on the map, such as D4. Under fog, they are hidden until seen.
            size: How big they are on the map; by default, their sheet's size or one square.
        """
        spot = Spot.read(at, size)
        async with reading(interaction) as context:
            encounters.check_add(context, spot)
            is_looked_up = stats is None or like
            known = await bestiary.entries(context) if is_looked_up else bestiary.Entries()
            kept = await bestiary.all_orders(context) if is_looked_up else {}
        parse, options = context.rules.stats.parse_typed, context.table.options
        if like:
            like = known.meant(like) or pick(like, known, "monster in the bestiary")
            given = known[like]
            given = {**given, **parse(stats, options, given)} if stats else given
        elif stats is not None:
            given = parse(stats, options)
        elif listed := known.meant(name):
            name, given = listed, known[listed]
        else:
            form = _monster_form(context, name, list(known), side)
            more = (int(together), spot.at, size or "") if spot else (1,) if together else ()
            return replace(form, arguments=(count, int(hidden), *more))
        how = side, hidden, together, spot, kept.get(fold(like or name))
        return await play(interaction, encounters.add, name, given, count, *how)

    @command()
    async def begin(self, interaction: Interaction, surprised: Side | None = None) -> Reply:
        """GM or party: roll for the order and begin.

        Args:
            surprised: A side that is caught by surprise.
        """
        return await play(interaction, fights.begin, surprised)

    @command("show")
    async def show_tracker(self, interaction: Interaction) -> Reply:
        """Show the tracker."""
        async with reading(interaction) as context:
            return reports.overview(context)

    @command("next")
    async def next_turn(self, interaction: Interaction) -> Reply:
        """GM: end the turn for everyone who is up."""
        return await play(interaction, encounters.next_turn)

    @command()
    async def turn(
        self, interaction: Interaction, name: Fighter, actions: Range[int, 1, 10] | None = None
    ) -> Reply:
        """GM: make it someone's turn, such as after a slip.

        Args:
            name: Whose turn it becomes. The order carries on from there.
            actions: How many they have; by default, a whole turn's.
        """
        return await play(interaction, encounters.hand_turn, name, actions)

    @command("order")
    async def move(
        self, interaction: Interaction, name: Fighters, after: Fighters | None = None
    ) -> Reply:
        """GM: move someone in the order. Nobody gains or loses a turn by it.

        Args:
            name: Who moves.
            after: Whom they go just after; by default, they go first.
        """
        return await play(interaction, order.move, name, after)

    @command()
    async def remove(self, interaction: Interaction, name: Fighters) -> Reply:
        """GM: take someone out of the fight.

        Args:
            name: Who leaves: a name, a list, a family such as Goblins, or a side.
        """
        return await play(interaction, encounters.remove, name)

    @command()
    async def reveal(self, interaction: Interaction, name: Hidden) -> Reply:
        """GM: show a hidden monster to the players.

        Args:
            name: The monster, or the name that several have in common.
        """
        return await play(interaction, encounters.reveal, name)

    @command("set")
    async def set_option(
        self, interaction: Interaction, option: OptionName, value: OptionValue
    ) -> Reply:
        """GM: override one of the campaign's options for this fight.

        Args:
            option: The option.
            value: Its value until the fight ends.
        """
        return await play(interaction, campaign_options.set_for_fight, option, value)

    @command()
    async def extend(self, interaction: Interaction, duration: str | None = None) -> Reply:
        """GM: give more time for this turn.

        Args:
            duration: Such as 12h; by default, a whole deadline more.
        """
        return await play(interaction, deadlines.extend, duration)

    @command()
    async def pause(self, interaction: Interaction) -> Reply:
        """GM: stop the deadlines, and have players wait."""
        return await play(interaction, deadlines.pause)

    @command()
    async def resume(self, interaction: Interaction, name: FightName | None = None) -> Reply:
        """GM: carry on with a paused fight, or bring one to this channel.

        Args:
            name: An imported fight, or one in another channel, to move here.
        """
        return await play(interaction, encounters.resume, name)

    @command()
    async def end(self, interaction: Interaction) -> Reply:
        """GM or party: end the fight. Wounds, gear and a map's unseen monsters stay."""
        return await play(interaction, fights.end)


def _monster_form(context: PlayContext, name: str, known: list[str], side: str | None) -> Form:
    near = nearest(name, known, likeness=80)
    hint = f"Not in the bestiary. Did you mean {near[0]}?" if near else None
    fields = (
        Field("name", "Name", clean(name), longest=limits.NAME_LENGTH, hint=hint),
        sheets.stats_field(context),
        Field("side", "Side", side or "foes", longest=limits.LABEL_LENGTH),
    )
    return Form("Add to the fight", "add_monster", fields)


@control("add_monster")
async def monster_form_submitted(
    interaction: Interaction,
    count: str,
    hidden: str,
    together: str = "0",
    at: str = "",
    size: str = "",
) -> Reply:
    def use_case(context: PlayContext) -> None:
        form = filled_in(interaction)
        stats = context.rules.stats.parse_typed(form["stats"], context.table.options)
        how = form["side"], hidden == "1", together == "1", Spot.read(at or None, size or None)
        encounters.add(context, form["name"], stats, int(count), *how)

    if hidden == "1" or at:
        defer_privately(interaction)
    return await play(interaction, use_case)


@control("open_fight")
async def start_pressed(interaction: Interaction) -> Reply:
    return await play(interaction, fights.start, None)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(EncounterCommands())
