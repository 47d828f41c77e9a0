"""Keeping the list of who has joined up to date by editing it, until the fight begins."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from discord import Interaction

from turnkeeper.events.campaign import FightOpened
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import NoCampaign
from turnkeeper.play.history import log
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.ui.map import pictures
from turnkeeper.ui.transport import payload
from turnkeeper.ui.transport.failures import SEND_FAILURES
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import reports, tracker
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.markup import Markup, lines

from .reply import Reply


def after_joining(interaction: Interaction, reply: Reply, context: PlayContext) -> Reply:
    """Add a join to the message whose Join was pressed, and update the newest list in any case."""
    pressed, edited = interaction.message, None
    if pressed and not pressed.flags.ephemeral:
        card = tracker.card_alone(context, PLAYERS)
        # Join is also under speeches and asks, whose cards must stay.
        if [each.title for each in pressed.embeds] == [card.title]:
            text, edited = lines((Markup(pressed.content), reply.text)), pressed.id
            reply = replace(reply, text=text, cards=[card], replaces=True)
    return with_list_updated(interaction, reply, edited)


def with_list_updated(interaction: Interaction, reply: Reply, edited: int | None = None) -> Reply:
    """Update the newest list after the reply, unless it is the message that the reply `edited`."""
    return replace(reply, afterwards=partial(_update_newest_list, interaction, edited))


async def _update_newest_list(interaction: Interaction, edited: int | None) -> None:
    """The step is saved and told by now, so a failure costs only a list that is out of date."""
    caller = caller_of(interaction)
    with suppress(*SEND_FAILURES, Unavailable, NoCampaign):
        # Read afresh, since someone else may have joined meanwhile.
        async with services_of(interaction).pipeline.reading(caller) as context:
            if context.encounter is None or context.encounter.fight.round:
                return
            message_id = await _newest_list(context)
        permitted = interaction.app_permissions
        if message_id and message_id != edited and permitted.view_channel and permitted.embed_links:
            shown = Reply(cards=[tracker.card_alone(context, PLAYERS)])
            channel = interaction.client.get_partial_messageable(caller.channel_id)
            edit = channel.get_partial_message(message_id).edit
            if not (permitted.attach_files and await pictures.add(interaction.client, shown, edit)):
                await edit(embeds=payload.message(shown)["embeds"], attachments=[])


async def _newest_list(context: PlayContext) -> int | None:
    async for step in log.walk(context, everywhere=False, backwards=True):
        if step.message_id and not step.undone and reports.changes_order(context, step.events):
            return step.message_id
        if any(isinstance(event, FightOpened) for event in step.events):
            break
    return None
