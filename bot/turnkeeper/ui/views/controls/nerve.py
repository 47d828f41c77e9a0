"""The GM's buttons and form for what a demoralized creature does."""

from collections.abc import Sequence

from turnkeeper.play.combat import nerve
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.reply import Button, Field, Form, Menu
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.wording import shorten

FIGHTS_ON = "fights"

_NAME_LENGTH = 30


def buttons(context: PlayContext, viewer: Viewer, beside: Sequence[Button] = ()) -> list[Button]:
    """Return the choices for one creature at a time, and for all of its side who are with it."""
    unsettled = nerve.unsettled(context, viewer)
    if not unsettled:
        return []
    first, *others = unsettled
    offered = {id for button in beside if button.action == "flees" for id in button.arguments}
    whose = f"{shorten(first.name, _NAME_LENGTH)}: " if others or offered - {first.id} else ""
    choices = {"Flees": "flees", "Surrenders": "surrenders", "Another course…": "other_course"}
    row = [Button(whose + label, action, (first.id,)) for label, action in choices.items()]
    if context.timer and any(other.side == first.side and not other.hidden for other in others):
        about = context.timer.token, first.id
        row += [
            Button("All flee", "all_flee", about),
            Button("All surrender", "all_surrender", about),
        ]
    return row


def other_course(context: PlayContext, creature_id: str) -> Form:
    creature = nerve.wavering(context, creature_id)
    then = {FIGHTS_ON: "Fights on, no longer demoralized", "stays": "Stays, but does not fight"}
    fields: list[Field | Menu] = [
        Menu("Course", "course", then),
        Field("say", "What happens", paragraphs=True, required=False),
    ]
    title = f"What {shorten(creature.name, _NAME_LENGTH)} does"
    return Form(title, "other_course_form", fields, (creature.id,))
