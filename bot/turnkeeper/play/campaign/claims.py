"""Use cases: players taking their characters back after a campaign has moved."""

from dataclasses import replace
from operator import attrgetter

from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import characters


def waiting(context: PlayContext) -> list[AnyCreature]:
    """List the characters that the caller played before an import, and has yet to claim."""
    me, seen = context.me, filter(context.viewer.sees, context.roster)
    return [each for each in seen if me and context.characters[each.id].claimant == me.id]


def claim(context: PlayContext, name: str | None) -> None:
    """Claim one waiting character or, with no name, all of them."""
    mine = waiting(context)
    if not mine:
        raise Refused("No character is waiting for you. The GM can use /character assign.")
    if name is not None:
        mine = [pick(name, mine, "character waiting for you", attrgetter("name"))]
    for creature in mine:
        character = context.characters[creature.id]
        claimed = replace(creature, player=character.claimant)
        context.records.update(character, creature=claimed, claimant=None)
    context.announce(f"👋 The player of {listing([each.name for each in mine])} is back.")


def use(context: PlayContext, name: str) -> None:
    """Choose a character for this channel, claiming it first if it is waiting."""
    if (creature := characters.anyone(context, name)) in waiting(context):
        claim(context, creature.name)
    characters.use(context, name)
