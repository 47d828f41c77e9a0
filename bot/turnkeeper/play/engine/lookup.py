"""Finding the creature that a caller means, among those that the caller may see."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from turnkeeper.store.unit_of_work import RecordT
from turnkeeper_rules.core.combat import naming, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import fold, matches, pick, sort_key
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Fixable, Refused

from .context import PlayContext

_name = attrgetter("name")
_MOST_OFFERED = 5


def present(context: PlayContext) -> list[AnyCreature]:
    """List the visible creatures here: those in the fight, then the others by name."""
    fight, others = context.table.fight, dict(context.table.creatures.items())
    fighters = [others.pop(id) for id in fight.members] if fight else []
    ordered = fighters + sorted(others.values(), key=lambda each: sort_key(each.name))
    return context.viewer.seen_among(ordered)


def known(context: PlayContext) -> list[AnyCreature]:
    """As `present`, and also the characters who are fighting elsewhere."""
    return [*present(context), *filter(context.viewer.sees, context.elsewhere)]


def controlled(context: PlayContext) -> list[AnyCreature]:
    """List the creatures here that the caller may act as."""
    return [each for each in present(context) if context.controls(each)]


def anyone(context: PlayContext, typed: str) -> AnyCreature:
    """Find a creature to look at, in any channel. A short name prefers one in this fight."""
    candidates = known(context)
    named = prefer_fighters(context, matches(typed, candidates, _name))
    return pick(typed, named or candidates, "creature", _name)


def prefer_fighters(context: PlayContext, named: list[AnyCreature]) -> list[AnyCreature]:
    """Of those whom a name could mean, keep the ones in this fight, if there are any."""
    return [each for each in named if context.table.has_joined(each)] or named


def target(context: PlayContext, typed: str) -> AnyCreature:
    """Find a creature to act on, which must be in this channel."""
    return here(context, anyone(context, typed))


def by_id(context: PlayContext, creature_id: str) -> AnyCreature:
    """Find the creature that a button names."""
    creature = context.table.creatures.get(creature_id)
    if creature is None or not context.viewer.sees(creature):
        raise Refused("The creature that this was about is no longer here.")
    return creature


def fighter(context: PlayContext, typed: str) -> AnyCreature:
    """Find a member of this channel's fight."""
    context.require_encounter()
    return pick(
        typed, filter(context.viewer.sees, context.table.fighters), "creature in this fight", _name
    )


def actor(context: PlayContext, typed: str | None) -> AnyCreature:
    """Find the one creature that the caller is acting as."""
    group = actors(context, typed)
    if len(group) > 1:
        raise _which(group)
    return group[0]


def actors(context: PlayContext, typed: str | None) -> list[AnyCreature]:
    """As `actor`, but a family's name means all of that family who are up."""
    if typed is None:
        return [_default(context)]
    if up := mob(context, typed):
        return up
    mine = _named(typed, controlled(context))
    creature = mine[0] if len(mine) == 1 and not context.is_gm else target(context, typed)
    return [_if_playable(context, creature)]


def subject(context: PlayContext, typed: str | None) -> AnyCreature:
    """As `actor`, for what changes nothing. A GM who names nobody means the one who is up."""
    up = whose_turn(context) if typed is None else []
    return up[0] if len(up) == 1 else actors(context, typed)[0]


def actor_by_id(context: PlayContext, creature_id: str) -> AnyCreature:
    """Find the creature that a control acts as. Its name would not do, as it may mean a mob."""
    return _if_playable(context, by_id(context, creature_id))


def mob(context: PlayContext, typed: str, *, with_hidden: bool = False) -> list[AnyCreature]:
    """List those who are up of a family that the caller names and controls.

    Acting reveals a creature, so the hidden are left out unless they are all that is left.
    """
    mine = controlled(context)
    named = prefer_fighters(context, _named(typed, mine))
    any_up = any(turns.is_up(context.table, each) for each in named)
    if not any_up or not naming.is_one_family(named):
        return []
    kin = [each for each in mine if naming.family_of(each) == fold(typed) and not each.player]
    up = [each for each in kin or named if turns.is_up(context.table, each)]
    return [each for each in up if with_hidden or not each.hidden] or up


def whose_turn(context: PlayContext) -> list[AnyCreature]:
    """List those who are up and whom the caller acts for by default.

    A GM acts for a player only when none of the GM's own creatures shares the turn. So a second
    press of End turn, after the hirelings, never ends a player's turn.
    """
    up = turns.up(context.table)
    if not context.is_gm:
        return [each for each in up if context.owns(each)]
    if context.taken_over or not up:
        return up
    own = [each for each in turns.in_turn(context.table) if not context.player_of(each)]
    if any(not turns.is_out(context.table, each) for each in own):
        return [each for each in up if not context.player_of(each)]
    return up


def own_character(context: PlayContext) -> AnyCreature:
    """Find the caller's character, even if it is fighting elsewhere. It is never a dead one.

    A GM makes characters for all sorts of people, so one counts only after `/character use`.
    """
    owned = [each for each in known(context) if context.owns(each)]
    mine = [each for each in owned if not each.has(DEAD)]
    if context.me and context.is_gm:
        mine = [each for each in mine if each.id in context.me.using.values()]
    if not mine:
        if context.is_gm:
            more = ", or pick one for good with /character use" if owned else ""
            raise Refused(f"Add the name of the creature that you mean{more}.")
        if context.me and any(
            each.claimant == context.me.id for each in context.characters.values()
        ):
            raise Refused("Your character is waiting. Take it back with /character claim.")
        if owned:
            dead = f"{listing([each.name for each in owned])} {'are' if owned[1:] else 'is'} dead"
            raise Refused(f"{dead}. Make a new character with /character create, or add the name.")
        raise Refused("You have no character here. Make one with /character create.")
    free = [each for each in mine if each.id in context.table.creatures]
    fighting = [each for each in mine if context.table.has_joined(each)]
    return _chosen(context, fighting or free or mine)


def _if_playable(context: PlayContext, creature: AnyCreature) -> AnyCreature:
    if not context.controls(creature):
        raise Refused(f"{creature.name} is not yours to play. See yours with /character list.")
    return creature


def _named(typed: str, creatures: list[AnyCreature]) -> list[AnyCreature]:
    """Match a name, or a family's plural. `Goblin 1` is the first, even if it has no number."""
    return (
        matches(typed, creatures, _name)
        or [each for each in creatures if f"{fold(each.name)} 1" == fold(typed)]
        or [each for each in creatures if singular(naming.family_of(each)) == singular(typed)]
    )


def _default(context: PlayContext) -> AnyCreature:
    if up := whose_turn(context):
        if context.is_gm and not context.taken_over and context.player_of(up[0]):
            raise _whom_does_the_gm_mean(context, up)
        if context.is_gm and len(up) > 1:
            raise _which(up)
        return _chosen(context, up)
    return here(context, own_character(context))


def _whom_does_the_gm_mean(context: PlayContext, up: list[AnyCreature]) -> Refused:
    """In a player's turn, a GM may mean their character, or as easily a monster that reacts."""
    table = context.table
    own = [c for c in table.fighters if not context.player_of(c) and not turns.is_out(table, c)]
    likely = [*own[:_MOST_OFFERED], *up]
    question = f"It is the turn of {listing([each.name for each in up])}. Whom do you mean?"
    return Fixable.by_any(f"{question} Add the name.", "as", [each.name for each in likely])


def _chosen(context: PlayContext, candidates: list[AnyCreature]) -> AnyCreature:
    """Pick the only candidate, or else the one chosen with `/character use`, here or last."""
    if len(candidates) == 1:
        return candidates[0]
    using = context.me.using if context.me else {}
    among = {each.id: each for each in candidates}
    for id in (using.get(context.caller.channel_id), *reversed(list(using.values()))):
        if id in among:
            return among[id]
    raise _which(candidates, "Add the name, or pick one for good with /character use.")


def _which(creatures: Iterable[AnyCreature], advice: str = "Name one in “as”.") -> Refused:
    return Refused(f"That could be {listing([each.name for each in creatures], 'or')}. {advice}")


def here(context: PlayContext, creature: AnyCreature) -> AnyCreature:
    """Return the creature, or refuse if it is in another channel's fight."""
    if creature.id not in context.table.creatures:
        # The caller may be unable to see that channel, and so must not learn of its fight.
        where = "in another channel's fight" if context.controls(creature) else "in another channel"
        raise Refused(f"{creature.name} is {where}. Send the command there.")
    return creature


def distinctly_named(
    records: Iterable[RecordT], name_of: Callable[[RecordT], str]
) -> dict[str, RecordT]:
    """Return records by name, in order. All but the first of a name have part of their id added."""
    named: dict[str, RecordT] = {}
    taken = set[str]()
    for record in sorted(records, key=lambda record: (name_of(record), record.id)):
        name = name_of(record)
        named[f"{name} ({record.id[:4]})" if fold(name) in taken else name] = record
        taken.add(fold(name))
    return named
