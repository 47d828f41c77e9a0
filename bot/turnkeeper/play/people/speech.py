"""Use cases: posting in character, and changing or deleting a post.

A change rewrites the post's own step, so the old words are in no log or export afterwards.
"""

from dataclasses import replace

from turnkeeper.events.speech import Parts, Said
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.rolls import inline_rolls
from turnkeeper.store.queries import posts, steps
from turnkeeper.store.queries.steps import Step
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from . import speakers


def say(context: PlayContext, text: str, as_: str | None) -> None:
    say_as(context, text, speakers.find(context, as_))


def say_as(context: PlayContext, text: str, speaker: AnyCreature | str | None) -> None:
    if speaker is None or isinstance(speaker, str):
        context.record(Said(None, _parts(context, text), voice=speaker))
        return
    parts = _parts(context, text, speaker)
    turns.reveal(context.table, speaker)
    context.record(Said(context.table.ref(speaker), parts))


async def steps_of(context: PlayContext, message_id: int) -> list[Step]:
    """Return the steps that a message reported. A post is in the first."""
    found = await posts.reported_by(context.records.connection, context.channel, message_id)
    if not found:
        raise Refused("That post is not in this campaign's log, so it cannot be changed.")
    return found


def post_in(step: Step) -> Said | None:
    return next((each for each in step.events if isinstance(each, Said)), None)


async def own_post(context: PlayContext, message_id: int) -> tuple[Step, Said]:
    """Find a post that the caller may change or delete, and its step."""
    step, *_ = await steps_of(context, message_id)
    if context.me is None or step.member_id != context.me.id:
        raise Refused("Only whoever wrote a post can change it. Write your own with /say.")
    if step.privileged:
        context.require_gm("change what was posted as a GM")
    if (said := post_in(step)) is None:
        raise Refused("That post has been deleted. Write a new one with /say.")
    if said.has_rolls:
        raise Refused("That post rolled dice, so it stays as it is. Add to it with /say.")
    return step, said


async def edit(context: PlayContext, message_id: int, text: str) -> None:
    step, said = await own_post(context, message_id)
    if inline_rolls.has_rolls(text):
        raise Refused("An edit cannot roll dice. Roll in a new post, with /say.")
    if (parts := _parts(context, text)) != said.parts:
        edited = replace(said, parts=parts, edited=True)
        events = tuple(edited if each is said else each for each in step.events)
        await steps.rewrite(context.records.connection, replace(step, events=events))


async def delete(context: PlayContext, message_id: int) -> None:
    step, said = await own_post(context, message_id)
    events = tuple(each for each in step.events if each is not said)
    await steps.rewrite(context.records.connection, replace(step, events=events))


def _parts(context: PlayContext, text: str, speaker: AnyCreature | None = None) -> Parts:
    parts = tuple(filter(None, inline_rolls.rolled(context, text, speaker)))
    if not parts:
        raise Refused("There is nothing to say. Type some text.")
    return parts
