"""Use cases: the party, and hiring people into it."""

from turnkeeper.play.campaign import bestiary, characters
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import new_id
from turnkeeper_rules.core.combat import naming
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.state import PARTY, AnyCreature, Orders
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing


def members(context: PlayContext) -> list[AnyCreature]:
    """List those of the party whom the caller may see: the players' first, and then the GM's."""
    seen = (each for each in context.roster if each.side == PARTY and context.viewer.sees(each))
    return sorted(seen, key=lambda each: not context.player_of(each))


def check_hire(context: PlayContext) -> None:
    context.require_gm("add hirelings")


async def hire(
    context: PlayContext, name: str, stats: Stats, count: int, orders: Orders | None = None
) -> None:
    check_hire(context)
    names = naming.for_newcomers(context.table, clean(name), count, hidden=False)
    for each in names:
        reserved = await characters.reserve_name(context, each)
        bestiary.hand_down(context, sheets.create(context.table, new_id(), reserved, stats), orders)
    joins = "joins" if count == 1 else "join"
    written = context.rules.stats.summary(stats) or "no stats"
    context.announce(f"{listing(names, most=6)} {joins} the party ({written}).")
    brings_in = ", and /encounter join brings them into the fight" if context.encounter else ""
    context.announce(f"The GM runs them. /character assign hands them to a player{brings_in}.")
