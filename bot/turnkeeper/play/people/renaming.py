"""Use case: giving a creature another name. The log keeps the names that were used at the time."""

from dataclasses import replace

from turnkeeper.play.campaign import characters
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import naming
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.refusal import Refused

from . import newcomers


async def rename(context: PlayContext, name: str, to: str) -> None:
    creature, to = lookup.actor(context, name), clean(to)
    if to == creature.name:
        raise Refused(f"That is already {to}'s name. Give another in “to”.")
    if fold(to) != fold(creature.name):
        newcomers.require_usable(context, to)
        to = await _make_room(context, creature, to)
    renamed = context.table.put(replace(creature, name=to))
    context.announce(f"{creature.name} is now called {to}.", context.table.ref(renamed))


async def _make_room(context: PlayContext, creature: AnyCreature, name: str) -> str:
    """Refuse a name that players know to be taken. Return it, numbered if its bearer is hidden."""
    table = context.table
    if creature.hidden:
        return naming.for_newcomers(table, name, 1, hidden=True)[0]
    neighbours = table.everyone
    if any(fold(each.name) == fold(name) for each in neighbours if not each.hidden):
        raise Refused(f"The name {name} is taken. Choose another.")
    if creature.is_monster:
        naming.make_room(table, name, neighbours, creature.id)
    else:
        await characters.displace_monsters(context, name, creature.id)
    return name
