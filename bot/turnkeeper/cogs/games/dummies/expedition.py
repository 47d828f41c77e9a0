"""`/explore`, `/travel` and `/party release`, and the buttons under their replies."""

from collections.abc import Iterator

from discord import Interaction
from discord.app_commands import Range
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.combat.acting import ActionOptions, perform
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import new_id
from turnkeeper.ui.flow import play, play_long
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport.controls import control
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.games.dummies.expedition import captives, exploring, places, travel
from turnkeeper_rules.games.dummies.expedition.exploring import MOST_TURNS, Pace
from turnkeeper_rules.games.dummies.gear import light
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.games.dummies.sheet import LONGEST_JOURNEY
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.games.dummies.time.events import TURN
from turnkeeper_rules.refusal import Refused

from .targets import Captives, Group, Place, group
from .time import who_option


class Expedition(commands.Cog):
    @command()
    @who_option
    async def explore(
        self,
        interaction: Interaction,
        turns: Range[int, 1, MOST_TURNS] = 1,
        pace: Pace = "careful",
        who: Group | None = None,
    ) -> Reply:
        """GM: spend turns of 10 minutes on a stretch of dungeon, a lock or a trap.

        Args:
            turns: How many. It stops early at an encounter, or in the dark.
            pace: Careful, the default, covers 120 ft. Careless covers 360.
        """

        def use_case(context: PlayContext) -> None:
            exploring.explore(context.table, group(context, who, "move the party on"), pace, turns)

        return await play(interaction, use_case)

    @command()
    @who_option
    async def travel(
        self,
        interaction: Interaction,
        days: Range[int, 1, LONGEST_JOURNEY],
        to: Place | None = None,
        who: Group | None = None,
    ) -> Reply:
        """GM: make a journey, with its wandering checks, rations, rest and Wear.

        Args:
            days: How long it takes.
            to: Where it ends. What is left at a place waits there.
        """

        def use_case(context: PlayContext) -> Iterator[None]:
            travellers = group(context, who, "send the party travelling")
            return travel.travel(context.table, travellers, days, to, new_id())

        return await play_long(interaction, use_case)


class Party(commands.GroupCog, name="party"):
    """Joins the shared group of this name."""

    @command()
    async def release(self, interaction: Interaction, who: Captives | None = None) -> Reply:
        """GM: let captives go.

        Args:
            who: Names, with commas; by default, all of them.
        """
        return await play(interaction, _release, who)


@control("carry_on")
async def carry_on(interaction: Interaction, stop: str) -> Reply:
    def use_case(context: PlayContext) -> Iterator[None]:
        context.require_rules(Dummies)
        context.require_gm("carry on with the journey")
        return travel.carry_on(context.table, stop, new_id())

    return await play_long(interaction, use_case)


@control("release")
async def release_pressed(interaction: Interaction, first: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        context.require_rules(Dummies)
        context.require_gm("let captives go")
        place = lookup.by_id(context, first).sheet.place
        captives.release(context.table, places.apart(captives.held(context.table)).get(place, []))

    return await play(interaction, use_case)


@control("light")
async def make_light(interaction: Interaction, among: str) -> Reply:
    return await play(interaction, _make_light, among)


def _release(context: PlayContext, who: str | None) -> None:
    context.require_rules(Dummies)
    context.require_gm("let captives go")
    held = captives.held(context.table)
    named = groups.find(context, who, held, lookup.target) if who and held else held
    captives.release(context.table, named)


def _make_light(context: PlayContext, among: str) -> None:
    """Have one of the caller's, of those who are with this creature, light what they can."""
    context.require_rules(Dummies)
    table, place = context.table, lookup.by_id(context, among).sheet.place
    there = [each for each in clock.party(table) if each.sheet.place == place]
    if light.burning(there) > TURN:
        raise Refused("There is light already. For more, use /item use.")
    mine = (each for each in there if context.controls(each))
    # A GM draws on the hirelings before the players' characters.
    for each in sorted(mine, key=lambda each: bool(context.player_of(each))):
        if (source := light.next_source(each)) and not turns.is_out(table, each):
            perform(context, ActionOptions(as_=each.name), verbs.use, [ItemRequest(source.name)])
            return
    raise Refused("Nobody whom you play has a torch, a candle, or a lantern and oil.")
