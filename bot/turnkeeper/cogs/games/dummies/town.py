"""`/party place`."""

from discord import Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.flow import play
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport.secrecy import keep_options_secret
from turnkeeper_rules.games.dummies.expedition import places
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.games.dummies.town import safety
from turnkeeper_rules.games.dummies.town.safety import SAFE_PLACES
from turnkeeper_rules.refusal import Refused

from .targets import Place


class Town(commands.GroupCog, name="party"):
    """Joins the shared group of this name."""

    @command()
    async def place(self, interaction: Interaction, name: Place, safe: bool = True) -> Reply:
        """GM: mark a safe place, where time wears nothing and nobody goes hungry.

        Args:
            name: As in /travel. Home is safe to begin with.
            safe: False takes the mark away.
        """
        keep_options_secret(interaction)  # The party may not have heard of the place.
        return await play(interaction, _mark, name, safe)


def _mark(context: PlayContext, typed: str, safe: bool) -> None:
    context.require_rules(Dummies)
    context.require_gm("mark a safe place")
    place, campaign = places.named(context.table, typed), context.campaign
    if safety.is_safe_place(context.table, place) == safe:
        raise Refused(f"{place} is {'already' if safe else 'not'} a safe place. Nothing changes.")
    marked = safety.marked(context.table, place, safe=safe)
    context.records.update(campaign, options={**campaign.options, SAFE_PLACES.name: marked})
    is_now = "a safe place: time wears nothing there, and nobody goes hungry"
    context.announce(f"📍 {place} is {is_now if safe else 'no longer a safe place'}.", gm_only=True)
