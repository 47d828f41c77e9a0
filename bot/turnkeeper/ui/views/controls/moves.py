"""The private list of all that a creature can do now, and the form of one move."""

from collections.abc import Sequence

from turnkeeper.play.combat import buttons
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves import catalog
from turnkeeper.play.moves.move import Move
from turnkeeper.play.moves.presses import Press, stamp
from turnkeeper.ui.reply import Button, Field, Form, Menu, Reply
from turnkeeper.ui.transport.fitting import clip
from turnkeeper.ui.transport.payload import CHOICES
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.markup import lines, md

_ROWS, _FITS_A_PHONE, _FITS_A_ROW = 4, 3, 5
_LABEL_LENGTH = 36

NARRATION = Field(
    "say", "Narration", longest=limits.NARRATION_LENGTH, paragraphs=True, required=False
)


def panel(context: PlayContext, token: str, actor_id: str, *, replaces: bool = False) -> Reply:
    """Show a button for each move of one of the caller's creatures, and a menu of the others."""
    buttons.require_turn(context, token)
    table, actor = context.table, buttons.actors(context, actor_id)[0]
    stamped = stamp(table, actor)
    offered = [
        Button(clip(move.label, _LABEL_LENGTH), "move", Press(token, stamped, move.key, actor.id))
        for move in catalog.possible(table, actor)
    ]
    width = _FITS_A_PHONE if len(offered) <= _ROWS * _FITS_A_PHONE else _FITS_A_ROW
    rows: list[Sequence[Button | Menu]] = [
        offered[at : at + width] for at in range(0, len(offered), width)[:_ROWS]
    ]
    if others := {each.id: each.name for each in buttons.able(context) if each != actor}:
        rows.append([Menu("Act as someone else", "moves_of", others, (token,))])
    words = "What does **{}** do?" if offered else "**{}** can do nothing more now."
    return Reply(md(words, actor.name), rows=rows, private=True, replaces=replaces)


def whom_to_help(table: AnyTable, actor: AnyCreature, move: Move, press: Press) -> Reply:
    """Say why a move cannot help some who need it, with a button for each whom it can."""
    refusals = [(each, move.refusal(table, actor, each)) for each in move.targets or ()]
    offered = [
        Button(f"{move.label}: {each.name}", "move", press._replace(target=each.id))
        for each, refusal in refusals
        if not refusal
    ]
    text = lines(md("**{}**: {}", each.name, str(why)) for each, why in refusals if why)
    return Reply(text, rows=[offered], private=True)


def form(actor: AnyCreature, move: Move, targets: Sequence[AnyCreature], press: Press) -> Form:
    fields: list[Field | Menu] = [target_menu(move, targets)] if targets else []
    if prompt := move.prompt:
        fields.append(Field("text", prompt.label, prompt.default, longest=prompt.longest))
    named = (each.name for each in move.targets or () if each.id == press.target)
    title = " ".join((f"{actor.name}: {move.label}", *named))
    return Form(title, "move_form", [*fields, NARRATION], press)


def target_menu(move: Move, targets: Sequence[AnyCreature]) -> Menu:
    more = " (a command can name the rest)" if len(targets) > CHOICES else ""
    return Menu(move.target_label + more, "target", {each.id: each.name for each in targets})
