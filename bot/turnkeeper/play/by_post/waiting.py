"""Whom a fight is waiting for. Nothing here changes anything."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import choices, turns
from turnkeeper_rules.core.model.state import PARTY, AnyCreature

from . import stand_in


@dataclass(frozen=True)
class Wait:
    """What play is waiting on. The pipeline compares this before and after each step."""

    turn: tuple[str, int] | None
    question: tuple[str, int] | None
    """The pause's id, and how often it has asked. One answer of several does not change it."""
    has_fight: bool
    spent: int
    people: frozenset[str | None]
    """The members awaited, with None for the GM."""

    @classmethod
    def of(cls, context: PlayContext) -> "Wait":
        encounter, fight = context.encounter, context.table.fight
        pause = context.table.pause
        return cls(
            turn=(encounter.id, fight.turn) if encounter and fight and fight.round else None,
            question=(pause.id, len(pause.moments)) if pause else None,
            has_fight=encounter is not None,
            spent=sum(fight.spent.values()) if fight else 0,
            people=frozenset(mover(context, each) for each in awaited(context) if not each.hidden),
        )


def awaited(context: PlayContext) -> list[AnyCreature]:
    """List the creatures for whom someone has to act or answer."""
    if questions := choices.open_questions(context.table):
        asked = dict.fromkeys(question.asked.id for question in questions.values())
        return [context.table.creatures[id] for id in asked]
    return [] if is_over(context) else turns.up(context.table)


def is_over(context: PlayContext) -> bool:
    """Check whether a fight waits only to be ended. Whoever is up may act, but need not.

    A party that takes turns without ever having had a foe is not done. Nor is a fight that will
    end by itself, while anyone is dying.
    """
    fight = context.table.fight
    if fight is None or not fight.decided or context.table.pause:
        return False
    fighters = context.table.fighters
    if stand_in.runs_fights(context):
        fighters = [creature for creature in fighters if not creature.hidden]
        if any(context.rules.is_dying(context.table, creature) for creature in fighters):
            return False
    return fight.contested or len({creature.side for creature in fighters}) > 1


def is_gathering(context: PlayContext) -> bool:
    """Check for a fight that will begin by itself, and has foes that players know of."""
    fight = context.table.fight
    if fight is None or fight.round or not stand_in.runs_fights(context):
        return False
    sides = turns.sides_standing(context.table, seen_only=True)
    return not stand_in.is_held(context) and any(side != PARTY for side in sides)


def can_begin(context: PlayContext) -> bool:
    """Check that such a fight is not paused, and that someone's character has joined."""
    if not is_gathering(context) or context.require_encounter().paused:
        return False
    return any(map(context.user_of, context.table.fighters))


def have_all_joined(context: PlayContext) -> bool:
    return not any(is_attended(context, creature) for creature in yet_to_join(context))


def is_attended(context: PlayContext, creature: AnyCreature) -> bool:
    """Check whether a creature belongs to someone, player or GM, who is not away."""
    member = context.members.get(creature.player or "")
    return bool(member and context.user_of(creature) and not member.is_away(context.caller.now))


def present_gms(context: PlayContext) -> list[int]:
    """List the Discord ids of the GMs who are not away."""
    members, now = context.members, context.caller.now
    users = context.records.user_ids.items()
    return [u for id, u in users if u and members[id].gm and not members[id].is_away(now)]


def is_gm_timed(context: PlayContext) -> bool:
    """Check whether the bot does something in the GM's place at the end of this wait."""
    if is_gathering(context):
        return True
    return any(stand_in.has_deadline(context, creature) for creature in awaited(context))


def awaited_in_person(context: PlayContext) -> list[AnyCreature]:
    """List the awaited creatures, apart from those that the bot is about to play."""
    if not stand_in.may_play(context):
        return awaited(context)
    return [creature for creature in awaited(context) if not stand_in.why_now(context, creature)]


def awaited_players(context: PlayContext) -> list[AnyCreature]:
    """List the awaited creatures that players run."""
    if context.taken_over:
        return []
    return [creature for creature in awaited(context) if context.player_of(creature)]


def awaited_users(context: PlayContext, among: Collection[str] = ()) -> list[int]:
    """List the Discord ids to ping, for all the awaited creatures or just for some."""
    users: list[int] = []
    for creature in awaited_in_person(context):
        if not among or creature.id in among:
            player, user = context.player_of(creature), context.user_of(creature)
            # An absent player is awaited only while autoplay is held, and then it is the GM's job.
            present = player and not player.is_away(context.caller.now) and not context.taken_over
            users += [user] if present and user else present_gms(context) or context.gm_ids
    return list(dict.fromkeys(users))


def yet_to_join(context: PlayContext) -> list[AnyCreature]:
    """Before a fight begins, list the characters who could join of players who have none in it."""
    table = context.table
    if table.fight is None or table.fight.round:
        return []
    joined = {each.player for each in table.fighters}
    party = (each for each in table.creatures.values() if each.side == PARTY)
    return [each for each in party if each.player not in joined and not turns.is_out(table, each)]


def invited_users(context: PlayContext) -> list[int]:
    """List the Discord ids of the players who are expected to press Join."""
    return present_users(context, yet_to_join(context))


def present_users(context: PlayContext, creatures: Iterable[AnyCreature]) -> list[int]:
    """List the Discord ids of these creatures' players, apart from those who are away."""
    users = (
        context.user_of(each)
        for each in creatures
        if (player := context.player_of(each)) and not player.is_away(context.caller.now)
    )
    return list(dict.fromkeys(filter(None, users)))


def mover(context: PlayContext, creature: AnyCreature) -> str | None:
    """Return the id of the member who runs a creature, or None for the GM."""
    return creature.player if context.player_of(creature) else None
