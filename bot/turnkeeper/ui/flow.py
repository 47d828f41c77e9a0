"""The two things that a command can do with a campaign: play a use case, or show a view."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from inspect import isawaitable
from typing import Concatenate, ParamSpec

from discord import Interaction

from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine import long_play
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.long_play import LongUseCase
from turnkeeper.play.engine.pipeline import Report, UseCase
from turnkeeper.ui.transport import channels, controls, permissions
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import reports

from . import opening
from .reply import Reply, Response

P = ParamSpec("P")


async def play(
    interaction: Interaction, use_case: UseCase[P], /, *args: P.args, **kwargs: P.kwargs
) -> Reply:
    """Run a use case through the pipeline, and return the reply that reports what it did."""
    drafts: list[Reply] = []

    def draft(report: Report) -> None:
        if not _is_slow_to_word(report):
            with suppress(Exception):  # It is raised again below, where it can be answered.
                drafts.append(reports.to_reply(report))

    pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
    report = await pipeline.run_and_draft(draft, caller, use_case, *args, **kwargs)
    drafted = next((reply for reply in drafts if reply.report is report), None)
    return await _to_reply(interaction, report, drafted)


async def play_once(
    interaction: Interaction, use_case: UseCase[P], /, *args: P.args, **kwargs: P.kwargs
) -> Reply:
    """As `play`, for a button that confirms: all presses on its message count as one."""
    controls.stand_in(interaction, {})
    return await play(interaction, use_case, *args, **kwargs)


async def play_long(interaction: Interaction, use_case: LongUseCase) -> Reply:
    """As `play`, for a use case that would otherwise hold up other tables."""
    pipeline = services_of(interaction).pipeline
    report = await pipeline.run_long(caller_of(interaction), use_case)
    return await _to_reply(interaction, report)


async def show(
    interaction: Interaction,
    view: Callable[Concatenate[PlayContext, P], Response | Awaitable[Response]],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Response:
    """Return a private view of the campaign."""
    defer_privately(interaction)
    async with reading(interaction) as context:
        await context.look_around()
        shown = view(context, *args, **kwargs)
        return await shown if isawaitable(shown) else shown


def reading(interaction: Interaction) -> AbstractAsyncContextManager[PlayContext]:
    """Open the campaign to look at. Nothing done to it is saved."""
    return services_of(interaction).pipeline.reading(caller_of(interaction))


def _is_slow_to_word(report: Report) -> bool:
    return len(report.rewound) > 1 or long_play.is_large(report.context)


async def _to_reply(interaction: Interaction, report: Report, draft: Reply | None = None) -> Reply:
    """Word a report. While deadlines are on but cannot arrive, each reply to a GM says so."""
    context = report.context
    if draft:
        reply = draft
    elif _is_slow_to_word(report):
        reply = await asyncio.to_thread(reports.to_reply, report)
    else:
        reply = reports.to_reply(report)
    if reports.is_early_join(context, report.events):
        reply = opening.after_joining(interaction, reply, context)
    elif report.rewound and context.encounter and not context.encounter.fight.round:
        reply = opening.with_list_updated(interaction, reply)
    calls_others = bool(reply.pings) and channels.is_private_thread(interaction.channel)
    if context.is_gm and (calls_others or deadlines.seconds_allowed(context)):
        return await permissions.with_warning(reply, interaction)
    return reply
