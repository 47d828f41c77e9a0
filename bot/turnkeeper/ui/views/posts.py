"""The forms for a post in character, and its message after a change."""

from dataclasses import replace

from discord import ButtonStyle

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outbox import read_report
from turnkeeper.play.people import speakers, speech
from turnkeeper.ui.reply import BLUE, Button, Card, Field, Form, Reply
from turnkeeper.ui.views import reports
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.events import PLAYERS


def new_form(context: PlayContext, as_: str | None) -> Form:
    speaker = speakers.find(context, as_)
    text = _text_field("", "[[1d20+2]] rolls in the middle of it.")
    if speaker is None:
        return Form("The GM", "say", [text], [""])
    if not isinstance(speaker, str):
        return Form(speaker.name, "say", [text], [speaker.id])
    # A control's id has no room for a name, so a field carries it.
    longest = limits.NAME_LENGTH + len(speakers.NO_SHEET)
    name = Field("as", "Who speaks", speakers.spelt(context, speaker), longest=longest)
    return Form(speaker, "say_as", [name, text])


async def edit_form(context: PlayContext, message_id: int) -> Form:
    _, said = await speech.own_post(context, message_id)
    text = _text_field(said.words, "The log changes too. An edit cannot roll dice.")
    return Form(said.speaker, "post_edited", [text], [message_id])


async def ask_before_deleting(context: PlayContext, message_id: int) -> Reply:
    _, said = await speech.own_post(context, message_id)
    confirm = Button("Delete for good", "post_deleted", (message_id,), ButtonStyle.danger)
    return Reply(
        "Delete this post, here and from the log? /undo does not bring it back.",
        cards=[Card(said.speaker, said.speech(context.viewer), colour=BLUE)],
        rows=[[confirm]],
        private=True,
    )


async def message(context: PlayContext, message_id: int) -> Reply | None:
    """Return what a post's message should now hold, or None if nothing is left of it."""
    steps = await speech.steps_of(context, message_id)
    report = await read_report(context, steps[0].id, steps[-1].id)
    if not PLAYERS.describe(report.events):
        return None
    # It has had its receipt, and has notified whomever it had to.
    return replace(reports.to_reply(report), report=None, pings=())


def _text_field(text: str, hint: str) -> Field:
    longest = limits.NARRATION_LENGTH
    return Field("text", "Your post", text, longest=longest, paragraphs=True, hint=hint)
