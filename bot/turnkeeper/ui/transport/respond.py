"""Responding to an interaction: the one place that sends a reply, and that catches errors."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from turnkeeper.play.engine.pipeline import NoCampaign, Report
from turnkeeper.store.connection import writer
from turnkeeper.store.connection.database import Unavailable, Unconfirmed
from turnkeeper.ui import readings
from turnkeeper.ui.map import pictures
from turnkeeper.ui.reply import Card, File, Form, Reply, Response
from turnkeeper_rules.markup import escape
from turnkeeper_rules.refusal import Fixable, Refused, Unclear

from . import audience, controls, deferral, failures, payload, permissions, posting, secrecy
from .deferral import Deferral, TooLate
from .delivered import NOTHING_CHANGED, SEE_BELOW
from .failures import SEND_FAILURES, explain
from .fitting import length
from .services import services_of

_WORTH_COPYING = 60

log = logging.getLogger(__name__)


async def respond(
    interaction: discord.Interaction, handler: Callable[[], Awaitable[Response]]
) -> None:
    """Run the handler of a command or a control, and send what it returns or raises."""
    services = services_of(interaction)
    if services.admission.holds(interaction.id):
        return
    with services.admission.working_on(interaction.id):
        exchange = _Exchange(interaction)
        response = await exchange.run(handler)
        reply = response if isinstance(response, Reply) else Reply()
        try:
            message_id = await exchange.send(response)
        except Exception as error:
            await exchange.report_send_failure(reply, error)
            if reply.report:
                await services.outbox.mark_unsent(reply.report, services.clock.now())
        else:
            if reply.report:
                await services.outbox.mark_sent(reply.report, message_id)
        await exchange.add_pictures()
        if reply.revisions:
            await exchange.revise(reply.revisions)
        if reply.afterwards:
            await reply.afterwards()


def _with_typed_text(reply: Reply, typed: list[str]) -> Reply:
    """Add any long text that was typed to a refusal, since Discord has thrown it away."""
    kept = [each for each in typed if len(each) >= _WORTH_COPYING]
    if sum(length(escape(each)) for each in kept) > payload.DESCRIPTION:
        return replace(reply, files=[File("what-you-wrote.txt", "\n\n".join(kept).encode())])
    return replace(reply, cards=[Card("What you wrote", each) for each in kept])


class _Exchange:
    """One interaction, from its arrival to its answer."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferral = Deferral(interaction)
        self._refused = False
        self._answered = False
        self._sent: list[tuple[Reply, pictures.Edit]] = []
        self._permissions = permissions.of(interaction)

    async def run(self, handler: Callable[[], Awaitable[Response]]) -> Response:
        """Admit the interaction and run its handler, deferring if that takes too long."""
        interaction, loop = self._interaction, asyncio.get_running_loop()
        timer = loop.call_later(
            deferral.seconds_before_deferring(interaction), self._deferral.start
        )
        writer.precondition.set(self._deferral.before_saving)
        try:
            services_of(interaction).admission.admit(interaction.user.id)
            # The download alone may take three seconds.
            if controls.has_upload(interaction) and not await self._deferral.start():
                raise TooLate
            response = await audience.carry_out(interaction, handler)
        except Exception as error:
            response = await self._refuse(error)
        finally:
            timer.cancel()
            writer.precondition.set(None)
        if isinstance(response, Reply) and response.files and not self._permissions.attach_files:
            return permissions.without_files(response)
        return response

    async def send(self, response: Response) -> int | None:
        """Send the response, and return the id of the message if it is a public one."""
        if isinstance(response, Reply) and not response.private:
            report = response.report
            if report and report.steps and secrecy.is_secret(self._interaction, report):
                return await self._send_apart(response, report)
            message_id = await self._answer(response)
            if report and (aside := secrecy.aside(report)):
                self._answered = True
                await self._tell(aside)
            return message_id
        return await self._answer(response)

    async def add_pictures(self) -> None:
        """Draw the map into each message that has been sent with one to come."""
        has, client = self._permissions, self._interaction.client
        for reply, edit in self._sent if has.attach_files else ():
            await pictures.add(client, reply, edit, embeds=has.embed_links)

    async def revise(self, revisions: AsyncIterator[Reply]) -> None:
        """Edit each revision into the answer. The work on the next does not wait for Discord."""
        editing: asyncio.Task[None] | None = None
        try:
            async for revision in revisions:
                editing = asyncio.create_task(self._edit(revision, after=editing))
        except Exception as error:
            self._answered = True
            await self._tell(explain(error))
        if editing:
            await editing

    async def _edit(self, reply: Reply, after: Awaitable[None] | None) -> None:
        """Edit the answer once an earlier edit is done, so that the latest is the one to stay."""
        if after:
            await after
        for _, edit in self._sent:
            try:
                await edit(**_as_edit(self._message(reply)))
            except SEND_FAILURES as error:
                log.warning("A reply was not revised: %s", error)

    async def report_send_failure(self, reply: Reply, error: Exception) -> None:
        """Log why the reply was not sent. Tell the caller if it was blocked or unfit to send."""
        if failures.is_our_fault(error):
            await self._tell(explain(error))
            return
        log.warning("A reply was not delivered: %s", error)
        if failures.is_blocked(error):
            await self._tell(failures.blocked(reply, error))

    async def _refuse(self, error: Exception) -> Reply:
        if isinstance(error, NoCampaign) and not permissions.is_in_its_server(self._interaction):
            error = Refused(
                "There is no campaign here. Campaigns live in servers that have the bot."
            )
        harmless = isinstance(error, Refused | Unavailable)
        self._refused = harmless and not isinstance(error, Unconfirmed)
        reply = explain(error)
        with suppress(Unavailable, TooLate):
            if isinstance(error, Unclear):
                reply = await readings.ask(self._interaction, error) or reply
            elif isinstance(error, Fixable):
                reply = await readings.offer(self._interaction, error) or reply
        return _with_typed_text(reply, controls.written(self._interaction))

    async def _send_apart(self, reply: Reply, report: Report) -> int | None:
        """Answer a secret command in private, and post its public part as an ordinary message."""
        interaction, private = self._interaction, secrecy.private_part(report)
        if why := permissions.known_obstacle(interaction):
            return await self._answer(secrecy.not_posted(report, why, private.text))
        await self._answer(private)
        self._answered = True
        try:
            posted = await posting.post(interaction.client, report.context.caller.channel_id, reply)
        except discord.HTTPException as error:
            if not failures.is_unreachable(error):
                raise
            here = report.context.caller.channel_id
            why = await permissions.why_unreachable(
                interaction.client, here, error, interaction.channel
            )
            await self._tell(secrecy.not_posted(report, why))
            return None
        self._sent.append((reply, posted.edit))
        return posted.id

    async def _tell(self, reply: Reply) -> None:
        """Try to get a private reply to the caller, whether or not they have had an answer."""
        with suppress(*SEND_FAILURES):
            if self._answered:
                await self._interaction.followup.send(**self._message(reply), ephemeral=True)
            else:
                await self._answer(reply)

    async def _answer(self, response: Response) -> int | None:
        if await self._deferral.was_accepted():
            return await self._fill_in(response)
        try:
            message_id = await self._answer_first(response)
        except discord.HTTPException as error:
            if self._deferral.was_sent and failures.is_already_answered(error):
                return await self._fill_in(response)  # The deferral arrived after all.
            raise
        if isinstance(response, Reply):
            self._sent.append((response, self._interaction.edit_original_response))
        return message_id

    async def _answer_first(self, response: Response) -> int | None:
        first = self._interaction.response
        if isinstance(response, Form):
            await first.send_modal(payload.modal(response))
            return None
        message = self._message(response)
        if response.replaces:
            await first.edit_message(**_as_edit(message))
            edited = self._interaction.message
            return edited.id if edited and not response.private else None
        try:
            sent = await first.send_message(**message, ephemeral=response.private)
        except discord.HTTPException as error:
            if failures.is_already_answered(error) and response.report and not response.private:
                original = await self._interaction.original_response()
                if not (original.flags.ephemeral or original.flags.loading):
                    return original.id
            raise
        return None if response.private else sent.message_id

    def _message(self, reply: Reply) -> dict[str, Any]:
        ids = services_of(self._interaction).command_ids
        return payload.message(reply, embeds=self._permissions.embed_links, commands=ids)

    async def _fill_in(self, response: Response) -> int | None:
        """Answer after a deferral, in place of the placeholder if it left one."""
        if isinstance(response, Form):
            response = Reply("The bot was too slow to open the form. Try again.", private=True)
        if not self._deferral.has_placeholder:
            if not response.replaces:
                return await self._follow_up(response)
        elif response.private != self._deferral.is_private:
            return await self._replace_placeholder(response)
        # An edit notifies nobody, so the ping follows as a message of its own.
        quiet = self._message(replace(response, ping_line=None, pings=()))
        sent = await self._interaction.edit_original_response(**_as_edit(quiet))
        self._sent.append((response, self._interaction.edit_original_response))
        if response.ping_line and not response.private:
            ping = Reply(ping_line=response.ping_line, pings=response.pings)
            await self._interaction.followup.send(**payload.message(ping))
        return None if response.private else sent.id

    async def _replace_placeholder(self, reply: Reply) -> int | None:
        """Send the reply as a new message, because the placeholder is seen by the wrong people."""
        interaction = self._interaction
        filler = NOTHING_CHANGED if self._refused else SEE_BELOW
        await interaction.edit_original_response(content=filler)
        message_id = await self._follow_up(reply)
        if not self._refused:
            with suppress(*SEND_FAILURES):
                await interaction.delete_original_response()
        return message_id

    async def _follow_up(self, reply: Reply) -> int | None:
        message = self._message(reply)
        sent = await self._interaction.followup.send(**message, ephemeral=reply.private, wait=True)
        self._sent.append((reply, sent.edit))
        return None if reply.private else int(sent.id)


def _as_edit(message: dict[str, object]) -> dict[str, Any]:
    return {"view": None, "attachments": message.pop("files", []), **message}
