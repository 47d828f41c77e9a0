"""Use cases: `/away`, `/back`, and the Mark away button."""

from turnkeeper.play.asks import rolling
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import Member
from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import deadlines, waiting

_MARKED_AWAY_FOR = "7 days"


def go_away(context: PlayContext, duration: str, user_id: int | None) -> None:
    member, seconds = _player(context, user_id), durations.parse(duration)
    context.records.update(member, away_until=context.caller.now + seconds)
    deadlines.release_hold(context, [each for each in context.roster if each.player == member.id])
    if not member.gm:
        meanwhile = "Their turns follow standing orders, or pass, until /back."
    elif waiting.present_gms(context):
        meanwhile = "Another GM is still here."
    else:
        meanwhile = "The bot plays the monsters, and begins and ends fights, until /back."
    who = _called(context, member)
    context.announce(f"🧳 {who} is away for {durations.show(seconds)}. {meanwhile}")
    deadlines.forget_missed_deadlines(context, member)
    rolling.roll_for_departed(context)


def mark_away(context: PlayContext, creature_id: str) -> None:
    """Mark a creature's player as away, if they are still missing deadlines."""
    context.require_gm("mark a player as away")
    creature = lookup.by_id(context, creature_id)
    player = context.player_of(creature)
    if player and player.is_away(context.caller.now):
        raise Refused(f"The player of {creature.name} is already away. /back ends that.")
    if not (player and context.timer and player.id in context.timer.missed_in_a_row):
        raise Refused(
            f"{creature.name} is no longer missing deadlines. /away still marks a player."
        )
    go_away(context, _MARKED_AWAY_FOR, context.user_of(creature))


def come_back(context: PlayContext, user_id: int | None) -> None:
    member = _player(context, user_id)
    if not member.is_away(context.caller.now):
        raise Refused("That player is not marked as away. /away does that.")
    context.records.update(member, away_until=None)
    context.announce(f"👋 {_called(context, member)} is back.")


def _player(context: PlayContext, user_id: int | None) -> Member:
    if user_id not in (None, context.caller.user_id):
        context.require_gm("speak for another player")
    member = context.member_of(user_id or context.caller.user_id)
    if member is None or not (member.gm or _played_by(context, member)):
        raise Refused("That takes a character in this campaign. Make one with /character create.")
    return member


def _called(context: PlayContext, member: Member) -> str:
    return "The GM" if member.gm else f"The player of {_played_by(context, member)}"


def _played_by(context: PlayContext, member: Member) -> str:
    return listing([each.name for each in context.roster if each.player == member.id])
