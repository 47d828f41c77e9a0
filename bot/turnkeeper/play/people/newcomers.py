"""What holds for every new creature, by whichever command it came.

Its name must not be one that commands use for something else. And if it was made where not every
player can see, it is *offstage*: no other channel knows of it until it is introduced there. The
exception is a player's only character, who joins the party.
"""

from operator import attrgetter

from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import AnyCharacter, Character
from turnkeeper_rules.core.combat import naming
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.state import FOES, PARTY, AnyCreature
from turnkeeper_rules.core.parsing.names import fold, matches
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused


def settle(context: PlayContext) -> None:
    """Check and place those whom a step has added. The pipeline calls this after each use case."""
    changes = context.records.changes(Character)
    made = (now.creature for was, now in changes if was is None)
    for name, side in {(naming.given_name(each), each.side) for each in made}:
        # A dragon may be on the side “dragon”, since the name then means much the same either way.
        if side in (PARTY, FOES) or fold(side) != fold(name):
            require_usable(context, name)
    for was, now in changes:
        if now.last_in != context.caller.channel_id and now != was and _is_seen_here(context, now):
            context.records.update(now, last_in=context.caller.channel_id)
    kept = (now for was, now in changes if _stays(now) and not (was and _stays(was)))
    if new := [each for each in kept if not _joins_the_party(context, each)]:
        _place(context, new)
    if not context.is_gm:
        return
    # A fight that has been moved here brings its members.
    here = None, context.caller.channel_id, context.caller.parent_id
    strangers = (each for each in context.characters.values() if each.only_in not in here)
    if brought := [each for each in strangers if context.table.is_known(each)]:
        _place(context, brought)


def require_usable(context: PlayContext, name: str) -> None:
    if groups.is_reserved(context, name):
        raise Refused(
            f"In a command, {quote(name)} already means something else. Choose another name."
        )


def offstage(context: PlayContext, typed: str) -> AnyCreature | None:
    """Find whom the caller means, if that is someone whom only another channel knows."""
    if not (unknown := context.offstage):
        return None
    meant = matches(typed, (*lookup.known(context), *unknown), attrgetter("name"))
    return meant[0] if len(meant) == 1 and meant[0] in unknown else None


def introduce(context: PlayContext, typed: str) -> bool:
    """Bring here any of those named who are offstage, and return whether there was one."""
    parts = dict.fromkeys((typed, *typed.split(",")))
    named = {each.id: each for part in parts if (each := offstage(context, part))}
    for creature in named.values():
        character = context.characters[creature.id]
        if character.encounter_id:
            raise Refused(f"{creature.name} is in another channel's fight. Take them out first.")
        naming.make_room(context.table, creature.name, context.table.fighters)
        _place(context, [character])
    return bool(named)


def _place(context: PlayContext, characters: list[AnyCharacter]) -> None:
    here = context.caller.channel_id
    only_in = None if context.shared([here]) else here
    for character in characters:
        context.records.update(character, only_in=only_in)
    if only_in and (names := [e.creature.name for e in characters if not e.creature.hidden]):
        context.announce(
            f"🤫 Only this channel knows of {listing(names, most=6)}, until they are named "
            "elsewhere in /character use, /character assign or /encounter join."
        )


def _stays(character: AnyCharacter) -> bool:
    """Check for one that other channels would have on their tables."""
    return character.on_roster or character.is_captive


def _is_seen_here(context: PlayContext, character: AnyCharacter) -> bool:
    """One that has only been handed over, from afar, has shown nothing of itself."""
    return _stays(character) and character.id in context.table.creatures


def _joins_the_party(context: PlayContext, character: AnyCharacter) -> bool:
    """Check for one that the GM has handed to a player, or that is a player's only one."""
    member = context.members.get(character.creature.player or "")
    if member is None or member.gm:
        return False
    others = (each for each in context.roster if each.id != character.id and not each.has(DEAD))
    return context.is_gm or not any(map(context.owns, others))
