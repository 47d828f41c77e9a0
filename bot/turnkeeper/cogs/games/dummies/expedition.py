"""`/explore`, `/travel` and `/party release`, and the buttons under their replies."""

from collections.abc import Iterator
from functools import partial

from discord import Interaction
from discord.app_commands import Range
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.combat.acting import ActionOptions, perform
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals import proposing
from turnkeeper.store.queries import steps
from turnkeeper.ui.flow import play, play_long
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport.controls import control
from turnkeeper_rules.core.gear import pile, verbs
from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.games.dummies.expedition import captives
from turnkeeper_rules.games.dummies.expedition.events import CaptivesTaken
from turnkeeper_rules.games.dummies.expedition.exploring import MOST_TURNS, Pace
from turnkeeper_rules.games.dummies.gear import light
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.games.dummies.sheet import LONGEST_JOURNEY, DummiesCreature
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.games.dummies.time.events import TURN
from turnkeeper_rules.refusal import Refused

from .party_actions import CarryOn, Explore, Travel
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
        """GM or party: spend 10-minute turns on a dungeon, a lock or a trap.

        Args:
            turns: How many. It stops early at an encounter, or in the dark.
            pace: Careful, the default, covers 120 ft. Careless covers 360.
        """

        def choose(context: PlayContext) -> Explore:
            return Explore(group(context, who), turns, pace)

        return await play(interaction, proposing.lead, "move the party on", choose)

    @command()
    @who_option
    async def travel(
        self,
        interaction: Interaction,
        days: Range[int, 1, LONGEST_JOURNEY],
        to: Place | None = None,
        who: Group | None = None,
    ) -> Reply:
        """GM or party: travel, with wandering checks, rations, rest and Wear.

        Args:
            days: How long it takes.
            to: Where it ends. What is left at a place waits there.
        """

        def choose(context: PlayContext) -> Travel:
            return Travel(group(context, who), days, to)

        use_case = partial(proposing.lead_long, what="send the party travelling", choose=choose)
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
        return proposing.lead_long(context, "carry on with the journey", lambda _: CarryOn(stop))

    return await play_long(interaction, use_case)


@control("release")
async def release_pressed(interaction: Interaction, first: str) -> Reply:
    return await play(interaction, _release_those_taken, first)


@control("kindle")
async def kindle(interaction: Interaction, owner_id: str, key: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        context.require_rules(Dummies)
        owner = lookup.actor_by_id(context, owner_id)
        source = light.next_source(context.table, owner)
        if source is None or source.key != key:
            raise Refused(f"{owner.name} cannot light that any more. Use /item use.")
        _light(context, owner, source.item)

    return await play(interaction, use_case)


@control("light")
async def make_light(interaction: Interaction, among: str) -> Reply:
    """Serve the Make light buttons that earlier releases posted, which name nobody."""

    def use_case(context: PlayContext) -> None:
        context.require_rules(Dummies)
        table, anchor = context.table, lookup.by_id(context, among)
        there = (c for c in clock.party(table) if pile.are_together(table, c, anchor))
        # A GM draws on the hirelings before the players' characters.
        mine = sorted(filter(context.controls, there), key=lambda c: bool(context.player_of(c)))
        for owner in mine:
            if source := light.next_source(table, owner):
                _light(context, owner, source.item)
                return
        raise Refused("Nobody whom you play has a torch, a candle, or a lantern and oil.")

    return await play(interaction, use_case)


async def _release_those_taken(context: PlayContext, first: str) -> None:
    """Let go those whom the button's message names, and none from another fight."""
    context.require_rules(Dummies)
    context.require_gm("let captives go")
    connection, here = context.records.connection, context.channel
    found = await steps.mentioning(connection, here.campaign_id, here.channel_id, first)
    events = (event for step in found if not step.undone for event in step.events)
    taken = (
        e.captives for e in events if isinstance(e, CaptivesTaken) and e.captives[0].id == first
    )
    ids = {captive.id for named in taken for captive in named}
    held = [captive for captive in captives.held(context.table) if captive.id in ids]
    if not held:
        raise Refused("Those captives are held no longer. /party release lets any others go.")
    captives.release(context.table, held)


def _release(context: PlayContext, who: str | None) -> None:
    context.require_rules(Dummies)
    context.require_gm("let captives go")
    held = captives.held(context.table)
    named = groups.find(context, who, held, lookup.target) if who and held else held
    captives.release(context.table, named)


def _light(context: PlayContext, owner: DummiesCreature, item: str) -> None:
    table = context.table
    there = (c for c in clock.party(table) if pile.are_together(table, c, owner))
    if light.burning(there) > TURN:
        raise Refused("There is light already. For more, use /item use.")
    perform(context, ActionOptions(as_=owner.name), verbs.use, [ItemRequest(item)])
