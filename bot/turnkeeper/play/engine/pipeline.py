"""The pipeline: the one way that a campaign changes. It runs a use case in a transaction."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from inspect import isawaitable
from typing import Concatenate, ParamSpec

from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.asks import rolling
from turnkeeper.play.by_post import autoplay, deadlines, waiting
from turnkeeper.play.dungeon import arrivals
from turnkeeper.play.map import crossing
from turnkeeper.play.people import newcomers
from turnkeeper.play.proposals import pending as proposals
from turnkeeper.play.random_tables import wandering
from turnkeeper.randomness import secure_die
from turnkeeper.store import tables
from turnkeeper.store.connection.database import Database, Unavailable
from turnkeeper.store.connection.writer import Ticket, Writer
from turnkeeper.store.queries import campaigns, macros, schedule, steps
from turnkeeper.store.queries.receipts import Receipts
from turnkeeper.store.queries.steps import Step
from turnkeeper.store.unit_of_work import Snapshot, UnitOfWork
from turnkeeper_rules.core.combat import choices, deeds
from turnkeeper_rules.core.combat.turns import Revealed
from turnkeeper_rules.core.map import fog
from turnkeeper_rules.core.model.dice_source import Die
from turnkeeper_rules.core.model.events import Event
from turnkeeper_rules.refusal import Refused

from . import background, homebrew, long_play
from .caller import Caller
from .context import PlayContext
from .known_gms import KnownGMs
from .long_play import Ahead, Lingering, LongUseCase, NotHere, Overtaken, Returned
from .outcome import AUTOMATIC, Outcome

P = ParamSpec("P")
UseCase = Callable[Concatenate[PlayContext, P], Returned]
"""A function, async or not, that checks who may do something and then does it."""

REPLY_GRACE = 60
"""Seconds that a command's own reply has to arrive, before the scheduler posts the report."""

_AUTOMATIC_SECONDS = 0.1
_READ_BY_EVERY_FIGHT = (tables.campaigns.name, tables.members.name)


class NoCampaign(Refused):
    def __init__(self) -> None:
        super().__init__("There is no campaign in this channel. Start one with /campaign start.")


@dataclass(frozen=True)
class Report:
    """The steps that one command or timer made, and the campaign as it left it."""

    context: PlayContext
    steps: tuple[Step, ...]
    rewound: tuple[Step, ...] = ()
    """The steps that it took back or put back."""
    is_unfinished: bool = False
    """More turns that need no person follow than one transaction had time for."""

    @property
    def events(self) -> list[Event]:
        return [event for step in self.steps for event in step.events]


Draft = Callable[[Report], None]
"""Prepares a reply. Its report may yet be rolled back, so it sends nothing."""


class Pipeline:
    def __init__(self, database: Database, die: Die | None = None) -> None:
        self.database = database
        self.writer = Writer(database)
        self.receipts = Receipts(self.writer)
        self.gms = KnownGMs()
        self.die = die or secure_die

    async def run(
        self, caller: Caller, use_case: UseCase[P], /, *args: P.args, **kwargs: P.kwargs
    ) -> Report:
        """Lock the campaign, apply a use case, and commit. Any exception rolls it all back.

        At a table so large that any use case can take long, one that does is played ahead.
        """
        return await self.run_and_draft(None, caller, use_case, *args, **kwargs)

    async def run_and_draft(
        self,
        draft: Draft | None,
        caller: Caller,
        use_case: UseCase[P],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Report:
        """As `run`, and call `draft` while the commit waits for the disk."""

        def bound(context: PlayContext) -> Returned:
            return use_case(context, *args, **kwargs)

        with Ticket(self.writer, lane=caller.channel_id) as ticket:
            try:
                return await self._commit(ticket, caller, bound, draft, may_linger=True)
            except Lingering as lingering:
                with suppress(NotHere, Overtaken):
                    return await self._play_ahead(ticket, caller, lingering.ahead)
            return await self._commit(ticket, caller, bound)

    async def run_long(self, caller: Caller, use_case: LongUseCase) -> Report:
        """Play ahead a use case that can take long at any table."""

        async def take_lane(_: AsyncConnection) -> None:
            ticket.hold_lane()
            raise NotHere  # A write that is saved would use up its precondition.

        with Ticket(self.writer, lane=caller.channel_id) as ticket:
            with suppress(NotHere):
                await ticket.write(take_lane)
            async with self.reading(caller) as context:
                ahead = Ahead(context, lambda context: background.finish(use_case(context)))
            return await self._play_ahead(ticket, caller, ahead)

    async def _commit(
        self,
        ticket: Ticket,
        caller: Caller,
        use_case: UseCase[[]],
        draft: Draft | None = None,
        *,
        may_linger: bool = False,
    ) -> Report:
        """Apply a use case in a transaction. If it lingers, keep the lane and raise instead."""

        async def work(connection: AsyncConnection) -> Report:
            context = await self.open(connection, caller, lock=True)
            if may_linger and long_play.is_slow(context):
                report = await self.apply(context, long_play.briefly, use_case, ticket.hold_lane)
            else:
                report = await self.apply(context, use_case)
            if report.is_unfinished:
                ticket.hold_lane()
            elif draft:
                asyncio.get_running_loop().call_soon(draft, report)
            return report

        async def carry_on(connection: AsyncConnection) -> Report:
            context = await self.open(connection, caller, lock=True)
            return await _play_automatic_turns(context, [], earlier=report.steps)

        report = await ticket.write(work)
        # What is saved stays so, and the scheduler plays any turns that are left.
        with suppress(Refused, Unavailable):
            while report.is_unfinished:
                report = replace(await ticket.write(carry_on), rewound=report.rewound)
        return report

    async def _play_ahead(self, ticket: Ticket, caller: Caller, ahead: Ahead) -> Report:
        for attempt in range(long_play.ATTEMPTS):
            if attempt:
                async with self.reading(caller) as context:
                    ahead = Ahead(context, ahead.play)
            take_over = partial(ahead.take_over, await ahead.outcome())
            with suppress(Overtaken):
                return await self._commit(ticket, caller, take_over)
        raise Overtaken

    async def apply(
        self, context: PlayContext, use_case: UseCase[P], /, *args: P.args, **kwargs: P.kwargs
    ) -> Report:
        """Run a use case as one step, and then each turn that needs no person as another."""
        if context.caller.user_id is not None:
            await context.ensure_member(context.caller.user_id)

        before, was_gm = waiting.Wait.of(context), context.is_gm
        returned = use_case(context, *args, **kwargs)
        outcome = (await returned if isawaitable(returned) else returned) or Outcome()
        if was_gm or context.is_gm:
            outcome = replace(outcome, privileged=True)
        made = [await _finish_step(context, before, outcome)]
        self.gms.note(context)
        report = await _play_automatic_turns(context, made)
        return replace(report, rewound=outcome.rewound)

    @asynccontextmanager
    async def reading(
        self, caller: Caller, *, snapshot: bool = False
    ) -> AsyncIterator[PlayContext]:
        """Open a campaign to look at. Nothing done to it is saved."""
        async with self.database.reading(snapshot=snapshot) as connection:
            yield await self.open(connection, caller)

    async def open(
        self, connection: AsyncConnection, caller: Caller, *, lock: bool = False
    ) -> PlayContext:
        """Read the campaign's members and roster, and the caller's channel's fight and pile."""
        records = await campaigns.open_channel(
            connection,
            caller.channel_id,
            caller.parent_id,
            campaign_id=caller.campaign_id,
            lock=lock,
        )
        if records is None:
            raise NoCampaign
        context = PlayContext(records, caller, self.die)
        if caller.rolls_inline and caller.user_id:
            context.macros = await macros.saved(connection, caller.user_id)
        return context


async def _play_automatic_turns(
    context: PlayContext, made: list[Step], earlier: tuple[Step, ...] = ()
) -> Report:
    """Play each turn that needs no person while there is time. Log them after those `made`."""
    ends_at = time.perf_counter() + _AUTOMATIC_SECONDS
    while play := autoplay.next_automatic(context):
        if made and time.perf_counter() > ends_at:
            await schedule.wake(context.records.connection, context.channel, context.caller.now)
            break
        context.start_step()
        before = waiting.Wait.of(context)
        play()
        made.append(await _finish_step(context, before, AUTOMATIC))
    logged = await _log(context, [each for each in made if each.events or each.snapshots], earlier)
    return Report(context, logged, is_unfinished=play is not None)


async def _finish_step(context: PlayContext, before: waiting.Wait, outcome: Outcome) -> Step:
    """Roll any random table that is due, update the turn, the fog and the deadline, and save."""
    await context.load_arrivals()
    if not outcome.rewound:
        await crossing.follow(context)
    for name in [each.calls_for for each in context.table.events if each.calls_for]:
        await wandering.meet(context, name)
    if not outcome.rewound:  # An undo must leave the fight exactly as it was.
        await arrivals.settle(context)
        await homebrew.hand_out(context)
        newcomers.settle(context)
        choices.play(context.table, deeds.Advance())
        told = len(context.table.events)
        fog.update(context.table)
        if any(isinstance(event, Revealed) for event in context.table.events[told:]):
            choices.play(context.table, deeds.Advance())  # The fight may not be decided after all.
        if outcome.kind != "notice":  # The log leaves notices out.
            rolling.close_finished(context)
    proposals.review(context)
    deadlines.after_step(context, before, outcome)
    deadlines.time_asks(context)
    snapshots = await _save(context.records)
    elsewhere = {each.id for each in context.table.elsewhere}
    if any(each.table in _READ_BY_EVERY_FIGHT or each.id in elsewhere for each in snapshots):
        await deadlines.recheck_other_fights(context)
    opens, answers = _part_in_pauses(context, before)
    author = None if outcome.kind == "automatic" else context.me
    return Step(
        campaign_id=context.records.campaign_id,
        channel_id=context.caller.channel_id,
        member_id=author.id if author else None,
        at=context.caller.now,
        kind=outcome.kind,
        privileged=outcome.privileged,
        events=tuple(context.table.events),
        faces=tuple(context.table.dice.faces),
        snapshots=tuple(snapshots) if outcome.undoable else (),
        undoable=outcome.is_undoable(context.table.events, changed=bool(snapshots)),
        targets=tuple(each.id for each in outcome.rewound),
        about=outcome.rewound,
        opens=opens,
        answers=answers,
    )


def _part_in_pauses(context: PlayContext, before: waiting.Wait) -> tuple[str, str]:
    """Return the ids of any pause that a step began, and of any that it answered."""
    encounter, was = context.encounter, before.question[0] if before.question else ""
    now = encounter.pause.id if encounter and encounter.pause else ""
    has_answered = any(isinstance(event, choices.Answered) for event in context.table.events)
    # A fight that has just been brought here may bring a pause along.
    return now if now != was and before.has_fight else "", was if has_answered else ""


async def _save(records: UnitOfWork) -> list[Snapshot]:
    try:
        return await records.save()
    except IntegrityError as error:
        raise Refused(
            "That would clash with a name or a channel that is now in use. See /campaign show."
        ) from error


async def _log(
    context: PlayContext, made: list[Step], earlier: tuple[Step, ...]
) -> tuple[Step, ...]:
    """Append steps to those that earlier transactions logged for the same report.

    Of them all, the first holds the interaction's id, and only the last is due to be posted.
    """
    caller, connection, logged = context.caller, context.records.connection, list(earlier)
    tell_at = caller.now + (REPLY_GRACE if caller.interaction_id else 0)
    if earlier and made:
        await schedule.cancel_notices(connection, context.channel, since=earlier[-1].id)
    for step in made:
        last = step is made[-1]
        logged.append(
            await steps.append(
                connection,
                step,
                interaction_id=None if logged else caller.interaction_id,
                tell_at=tell_at if last else None,
                tell_from=logged[0].id if last and logged else None,
                # If this commit is in doubt, the reply will tell of the earlier steps alone.
                reply_token=caller.reply_token if last and not earlier else None,
            )
        )
    return tuple(logged)
