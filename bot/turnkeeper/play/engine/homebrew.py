"""Giving a campaign's own spells and features to the sheets that name them."""

from turnkeeper.store.records import AnyCharacter, Character
from turnkeeper_rules.core.model.state import AnyCreature

from .context import PlayContext

MOST_ENTRIES = 300


async def texts(context: PlayContext) -> dict[str, str]:
    """Return the approved entries, by name."""
    entries = (await context.records.read_homebrew()).values()
    return {entry.name: entry.text for entry in entries if not entry.waiting}


async def hand_out(context: PlayContext) -> None:
    """Serve each sheet that this step has made, or whose list of entries it has changed."""
    named = context.rules.entries_named
    changed = [
        now
        for was, now in context.records.changes(Character)
        if named(now.creature) != (named(was.creature) if was else ())
    ]
    own = await texts(context) if changed else {}
    for character in changed:
        put(context, character, context.rules.with_homebrew(character.creature, own))


def put(context: PlayContext, character: AnyCharacter, creature: AnyCreature) -> None:
    """Change a creature wherever it is."""
    if creature == character.creature:
        return
    if creature.id in context.table.creatures:
        context.table.put(creature)
    else:
        context.records.update(character, creature=creature)
