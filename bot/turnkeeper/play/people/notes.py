"""Use cases: the notes on a sheet. They are for its player and the GMs."""

import zlib
from dataclasses import replace

from turnkeeper.events.campaign import Noted
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat.actions import narration
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused


def add(context: PlayContext, name: str | None, text: str) -> None:
    creature, note = lookup.actor(context, name), narration(text)
    if not note:
        raise Refused("The note is empty. Type some text, or leave it out for a form.")
    _put(context, creature, f"{creature.notes}\n{note}".strip())
    context.record(Noted(context.table.ref(creature), note, member=context.viewer.member))


def rewrite(context: PlayContext, creature_id: str, text: str, shown: str) -> None:
    """Replace all the notes. `shown` is the `fingerprint` of those that the form started with."""
    creature, notes = lookup.actor_by_id(context, creature_id), narration(text)
    if shown != fingerprint(creature):
        raise Refused(f"{creature.name}'s notes changed while the form was open. Open it again.")
    if notes == creature.notes:
        raise Refused(f"That changes nothing in {creature.name}'s notes.")
    _put(context, creature, notes)
    who = context.table.ref(creature)
    context.record(Noted(who, notes, replaces=True, member=context.viewer.member))


def fingerprint(creature: AnyCreature) -> str:
    return f"{zlib.crc32(creature.notes.encode()):x}"


def _put(context: PlayContext, creature: AnyCreature, notes: str) -> None:
    if len(notes) > limits.NOTES_LENGTH:
        raise Refused(
            f"A sheet holds {limits.NOTES_LENGTH:,} characters of notes, and that would make "
            f"{len(notes):,}. To shorten them, use /character note without a text."
        )
    context.table.put(replace(creature, notes=notes))
