"""Use cases: retired characters, and their return. No other command loads them."""

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store import tables
from turnkeeper.store.records import AnyCharacter, Character
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.refusal import Refused

from . import characters


async def veterans(context: PlayContext) -> list[AnyCreature]:
    """List the living retired characters that people played. A dismissed hireling is not one."""
    retired = await _retired(context)
    return [one for one in retired if one.player and not (one.hidden or one.has(DEAD))]


async def returnable(context: PlayContext) -> dict[str, AnyCharacter]:
    """Return those whom the caller may bring back, each under a distinct name."""
    retired = await _retired(context)
    mine = (one for one in retired if context.controls(one) and not one.is_monster)
    records = (context.characters[one.id] for one in mine)
    return lookup.distinctly_named(records, lambda character: character.creature.name)


async def bring_back(context: PlayContext, name: str) -> None:
    """Put a retired character back in play, at the party's time and place."""
    if not (retired := await returnable(context)):
        raise Refused("You have no retired character here. See /party show.")
    creature = retired[pick(name, retired, "retired character of yours")].creature
    if any(fold(other.name) == fold(creature.name) for other in context.roster if not other.hidden):
        raise Refused(f"Another {creature.name} is in play. Use /character rename on them first.")
    await characters.reserve_name(context, creature.name, creature.id)
    context.records.update(context.characters[creature.id], retired=False)
    table = context.table
    positions.remove(table, creature)
    context.rules.adopt(table, table.current(creature), None)
    context.announce(f"{creature.name} comes out of retirement.", table.ref(creature))


async def _retired(context: PlayContext) -> list[AnyCreature]:
    row = tables.characters.c
    nowhere = row.roster_name.is_(None), row.encounter_id.is_(None), row.map_id.is_(None)
    found = (await context.records.read(Character, *nowhere)).values()
    return [one.creature for one in found if one.retired and context.table.is_known(one)]
