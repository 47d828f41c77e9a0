"""Use cases: `/roll`, with or without a campaign."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.events.rolls import Rolled, StoredRoll
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import NoCampaign, Pipeline, Report
from turnkeeper.play.history import log
from turnkeeper.store.queries import campaigns, macros
from turnkeeper_rules import dice
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.model.dice_source import Die
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.dice.parsing.reading import without_macros
from turnkeeper_rules.dice.parsing.variables import Names
from turnkeeper_rules.refusal import Refused

Visibility = Literal["public", "me", "gm"]


def any_stats() -> dict[str, int]:
    """Return every game's stats with a made-up score, for reading a roll that has no sheet."""
    lists = [rules.stats for rules in RULESETS.values()]
    return {
        name: score
        for stats in lists
        for name, score in stats.scores({stat.name: 1 for stat in stats.stats}).items()
    }


@dataclass(frozen=True)
class FreeRoll:
    results: Sequence[dice.Result]
    again: str
    """What to roll for the same again: stats stay as names, for whoever rolls it to fill in."""
    roller: AnyCreature | None
    report: Report | None = None


async def roll(pipeline: Pipeline, caller: Caller, text: str, visibility: Visibility) -> FreeRoll:
    """Make a roll. In a campaign it is logged, unless only its roller sees it."""
    async with pipeline.database.reading() as connection:
        mine = await macros.saved(connection, caller.user_id or 0)
        linked = await campaigns.is_linked(connection, caller.channel_id, caller.parent_id)
        context = await pipeline.open(connection, caller) if linked and visibility == "me" else None
    if linked and visibility != "me":
        return await _roll_and_log(pipeline, caller, text, mine, secret=visibility == "gm")
    if visibility == "gm":
        raise Refused(
            "There is no campaign here, so no GM to roll for. "
            "Use visibility “me” for a roll that only you see."
        )
    return _make(context, text, mine, pipeline.die, public=visibility == "public")


async def secret_roll(context: PlayContext, step_id: int) -> Rolled:
    steps = await log.steps_between(context, step_id, step_id)
    rolled = next((e for step in steps for e in step.events if isinstance(e, Rolled)), None)
    if rolled is None:
        raise Refused("That roll belongs to a campaign that is no longer here.")
    if not rolled.is_open_to(context.viewer):
        raise Refused("That roll is for the GM and whoever rolled it.")
    return rolled


async def written_out(pipeline: Pipeline, caller: Caller, text: str) -> str:
    """Return a roll's text with the caller's stats and macros filled in."""
    async with pipeline.database.reading() as connection:
        mine = await macros.saved(connection, caller.user_id or 0)
        stats = await stats_here(pipeline, connection, caller)
    return _read(text, {**stats, **mine}, has_sheet=bool(stats))


async def stats_here(
    pipeline: Pipeline, connection: AsyncConnection, caller: Caller
) -> dict[str, int]:
    try:
        context = await pipeline.open(connection, caller)
    except NoCampaign:
        return {}
    return context.scores_of(_roller(context))


def one_line(text: str) -> str:
    """Remove the characters that a database or a suggestion cannot hold."""
    return " ".join(text.replace("\0", "").encode(errors="ignore").decode().split())


async def _roll_and_log(
    pipeline: Pipeline, caller: Caller, text: str, mine: Mapping[str, str], *, secret: bool
) -> FreeRoll:
    made: list[FreeRoll] = []

    def use_case(context: PlayContext) -> None:
        made.append(
            rolled := _make(context, text, mine, context.table.dice.roll, public=not secret)
        )
        who = context.table.ref(rolled.roller) if rolled.roller else None
        member, throws = (
            context.me.id if context.me else None,
            tuple(map(StoredRoll.of, rolled.results)),
        )
        context.record(Rolled(who, context.is_gm, member, throws, rolled.again, secret))

    report = await pipeline.run(caller, use_case)
    return replace(made[-1], report=report)  # Any earlier run was rolled back.


def _make(
    context: PlayContext | None, text: str, mine: Mapping[str, str], die: Die, *, public: bool
) -> FreeRoll:
    roller = _roller(context) if context else None
    names: dict[str, int | str] = {**(context.scores_of(roller) if context else {}), **mine}
    whole = _read(text, names, has_sheet=roller is not None)
    again = without_macros(text, names) if roller else whole
    if context and roller and again != whole:
        _require_open(context, roller, public=public)
    elif context and context.is_gm:
        roller = None  # A GM's roll is their own, unless it names a stat of the creature they run.
    return FreeRoll(dice.roll(text, die, names=names), again, roller)


def _read(text: str, names: Names, *, has_sheet: bool) -> str:
    try:
        return dice.check(text, names=names)
    except dice.DiceError:
        if has_sheet or not _can_be_read(text, {**any_stats(), **names}):
            raise
    raise Refused(
        "That names a stat, but whose? Type the number, or in a campaign, "
        "make a character with /character create or pick one with /character use."
    )


def _can_be_read(text: str, names: Names) -> bool:
    try:
        dice.check(text, names=names)
    except dice.DiceError:
        return False
    return True


def _require_open(context: PlayContext, roller: AnyCreature, *, public: bool) -> None:
    who = context.table.ref(roller)
    if public and not (PLAYERS.sees(who) and PLAYERS.sees_stats(who)):
        raise Refused(
            f"That names a stat of {roller.name}, which players may not see. "
            "Roll it with visibility “gm” or “me”, or type the number."
        )


def _roller(context: PlayContext) -> AnyCreature | None:
    """Find whose stats a roll names: the caller's character or, for a GM, the one who is up."""
    with suppress(Refused):
        return lookup.subject(context, None)
    with suppress(Refused):
        return lookup.own_character(context)
    return None
