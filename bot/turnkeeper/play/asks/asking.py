"""Use cases: `/ask`, its buttons, and its reminder and deadline."""

from turnkeeper.events.asks import Asked
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import AUTOMATIC, Outcome
from turnkeeper.store.records import Ask
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import pending, rolling


def ask(context: PlayContext, check: Check, who: str | None, *, secret: bool) -> None:
    """Call for a check from the party, or from those named."""
    context.require_gm("ask for a check")
    context.table.accept_options("check", skill=check.skill, **check.extras)
    if len(pending.here(context)) >= pending.MOST_IN_A_CHANNEL:
        raise Refused(
            f"{pending.MOST_IN_A_CHANNEL} checks already wait here. "
            "Finish one with its “GM: roll the rest” button."
        )
    creatures = _party(context) if who is None else _named(context, who)
    opened = Ask(
        channel_id=context.caller.channel_id,
        parent_id=context.caller.parent_id,
        ability=check.ability,
        skill=check.skill,
        difficulty=check.difficulty,
        extras={name: value for name, value in check.extras.items() if value is not None},
        tested=_try_out(context, check, creatures),
        secret=secret,
        waiting=tuple(each.id for each in creatures),
    )
    context.records.add(opened)
    asked = tuple(map(context.table.ref, creatures))
    context.record(Asked(opened.id, asked, opened.tested, check.difficulty, secret))
    if secret:
        # A line that players do not see also keeps the command's options from them.
        context.announce("Players see neither the difficulty nor the results.", gm_only=True)
    rolling.report(context, rolling.roll_unattended(context, opened), "first")


def roll_mine(context: PlayContext, ask_id: str) -> Outcome:
    """Roll for each of the caller's characters that has yet to."""
    ask = _still_open(context, ask_id)
    left = pending.to_roll(context, ask)
    mine = [each for each in left if context.owns(each)]
    if left and not mine:
        names = listing([each.name for each in left if context.viewer.sees(each)])
        then = (
            "“GM: roll the rest” rolls for them." if context.is_gm else "You have no roll to make."
        )
        raise Refused(f"This check waits only for {names}. {then}")
    rolling.report(context, rolling.roll(context, ask, mine))
    # Whether a player could undo it would tell them whether it took dice.
    return Outcome(privileged=ask.secret)


def roll_the_rest(context: PlayContext, ask_id: str) -> None:
    context.require_gm("roll for others")
    ask = _still_open(context, ask_id)
    _finish(context, ask, "the GM's call")


def run_timer(context: PlayContext, ask_id: str) -> Outcome:
    """Do what has fallen due: roll what is missing, or send the reminder."""
    ask = pending.here(context).get(ask_id)
    if ask is None:
        return Outcome(kind="notice")
    due = deadlines.take_due_of_ask(context, ask)
    if due == "deadline":
        _finish(context, ask, "the deadline passed")
        return AUTOMATIC
    rolled = rolling.roll_unattended(context, ask)
    changed = rolled != ask or not pending.to_roll(context, ask)
    if changed or due:
        rolling.report(context, rolled, due)
    return AUTOMATIC if changed else Outcome(kind="notice")


def _finish(context: PlayContext, ask: Ask, why: str) -> None:
    rolling.report(context, rolling.roll(context, ask, pending.to_roll(context, ask), why))


def _still_open(context: PlayContext, ask_id: str) -> Ask:
    ask = pending.here(context).get(ask_id)
    if ask is None:
        raise Refused("That check is over, or was taken back. /log has what was rolled.")
    return ask


def _party(context: PlayContext) -> list[AnyCreature]:
    """List those of the party who are standing, apart from any whose player cannot see this."""
    party = [each for each in lookup.present(context) if each.side == PARTY and not each.hidden]
    able = [each for each in party if not context.rules.is_down(each) and not each.has(DEAD)]
    if not able:
        raise Refused(
            "Nobody of the party is here and standing. "
            "Name someone in “who”, or have the players use /character create."
        )
    return context.onlookers(able)


def _named(context: PlayContext, who: str) -> list[AnyCreature]:
    living = [each for each in groups.targets(context, who) if not each.has(DEAD)]
    if not living:
        raise Refused("The dead make no checks. Name someone else in “who”.")
    return living


def _try_out(context: PlayContext, check: Check, creatures: list[AnyCreature]) -> str:
    """Name what the check tests. Rolling it on a copy refuses the GM now, and no player later."""
    copy = context.table.copy(DiceSource(lambda sides: (sides + 1) // 2))
    names = [(each, context.rules.check(copy, each, check).tested) for each in creatures]
    # Players read the name, so it comes from a sheet that they may read, if there is one.
    # The longest is from a sheet that has the skill, and so spells it out.
    return min(names, key=lambda each: (each[0].hidden, each[0].is_monster, -len(each[1])))[1]
