"""Posting notices: reports that no reply has delivered."""

import asyncio
import logging
from dataclasses import replace
from functools import partial

import discord

from turnkeeper.play.engine.outbox import Outbox
from turnkeeper.play.engine.pipeline import Report
from turnkeeper.store.queries.schedule import Notice
from turnkeeper.ui.map import pictures
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport import delivered, failures, posting
from turnkeeper.ui.transport.failures import SEND_FAILURES, explain
from turnkeeper.ui.transport.services import services_of_client
from turnkeeper.ui.views import reports

from . import alerts

log = logging.getLogger(__name__)


class NoticeSender:
    def __init__(self, client: discord.Client, outbox: Outbox) -> None:
        self._client = client
        self._outbox = outbox
        self._clock = services_of_client(client).clock

    async def deliver_all(self, notices: list[Notice]) -> bool:
        """Post notices, in order within each channel. Return False after any error."""

        async def in_order(channel_id: int) -> bool:
            try:
                for notice in (each for each in notices if each.channel_id == channel_id):
                    await self._deliver(notice)
            except Exception as error:
                explain(error)
                return False
            return True

        return all(await asyncio.gather(*map(in_order, {each.channel_id for each in notices})))

    async def _deliver(self, notice: Notice) -> None:
        outbox = self._outbox
        report = await outbox.take(notice, self._clock.now())
        if report is None:
            return
        try:
            reply = reports.notice(report)
            if reply and await self._was_replied(notice, report, reply):
                return
            posted = await self._post(notice, reply) if reply else None
            await outbox.mark_sent(report, posted.id if posted else None)
            has = posting.permissions_in(self._client, notice.channel_id)
            if reply and posted and (has is None or has.attach_files):
                await pictures.add(self._client, reply, posted.edit, embeds=bool(posted.embeds))
        except SEND_FAILURES as error:
            log.warning("A notice for channel %s was not delivered: %s", notice.channel_id, error)
            tell_gms = partial(alerts.tell_gms, self._client, outbox, report.context, error)
            if failures.is_unreachable(error):
                await outbox.give_up_on(notice, self._clock.now())
                await tell_gms()
            elif (failures.is_blocked(error) or outbox.is_time_to_tell_gms(notice)) and (
                await tell_gms()
            ):
                await outbox.mark_sent(report, None)

    async def _was_replied(self, notice: Notice, report: Report, reply: Reply) -> bool:
        """Look for a reply that only lacks its receipt, and finish what a crash cut short."""
        key = await self._outbox.reply_key(notice)
        found = await delivered.public_reply(self._client, key) if key else None
        if found is None:
            return False
        # After a deferral, the ping is a message of its own, which may not have followed.
        if any(f"<@{user}>" not in found.content for user in reply.pings):
            ping = Reply(ping_line=reply.ping_line, pings=reply.pings, report=report)
            await posting.post(self._client, notice.channel_id, ping)
        await self._outbox.mark_sent(report, found.message_id)
        return True

    async def _post(self, notice: Notice, reply: Reply) -> discord.Message:
        try:
            return await posting.post(self._client, notice.channel_id, reply)
        except discord.HTTPException as error:
            if not failures.is_blocked(error):
                raise
            by = failures.blocked_by(error)
        # The ping and the buttons still go out, so that the fight goes on.
        text = f"{by} blocked a message here. What it told of is saved: see /log."
        wordless = replace(reply, text=text, cards=(), files=())
        return await posting.post(self._client, notice.channel_id, wordless)
