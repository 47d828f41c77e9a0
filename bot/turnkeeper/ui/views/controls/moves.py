"""The private list of all that a creature can do now, and the form of one move."""

from collections.abc import Mapping, Sequence
from itertools import islice
from math import ceil

from discord import ButtonStyle

from turnkeeper.play.combat import buttons
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves import catalog, presses
from turnkeeper.play.moves.move import Move, Verdict
from turnkeeper.play.moves.presses import Press, stamp
from turnkeeper.ui.reply import Button, Field, Form, Menu, Reply
from turnkeeper.ui.transport.fitting import clip
from turnkeeper.ui.transport.payload import CHOICES
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.markup import lines, md

_ROWS, _FITS_A_PHONE, _FITS_A_ROW = 4, 3, 5
_LABEL_LENGTH, _NAME_LENGTH = 60, 24
_OVER = "⚠️"

NARRATION = Field(
    "say", "Narration", longest=limits.NARRATION_LENGTH, paragraphs=True, required=False
)


def panel(context: PlayContext, token: str, actor_id: str, *, replaces: bool = False) -> Reply:
    """Show the moves of one of the caller's creatures, and a menu of the other creatures."""
    buttons.require_turn(context, token)
    table, actor = context.table, buttons.actors(context, actor_id)[0]
    press, possible = (
        Press(token, stamp(table, actor), "", actor.id),
        catalog.possible(table, actor),
    )
    over = {move.key for move, verdict in possible if verdict is Verdict.GOES_OVER}
    # What fits in the turn comes first.
    moves = sorted((move for move, _ in possible), key=lambda move: (move.minor, move.key in over))
    labels = {move.key: f"{_OVER} " * (move.key in over) + move.shown for move in moves}
    rows = _rows(labels, sum(not move.minor for move in moves), press)
    able = (*buttons.able(context), *buttons.between_turns(context))
    if others := {creature.id: creature.name for creature in able if creature != actor}:
        rows.append([Menu("Act as someone else", "moves_of", others, (token,))])
    words = md("What does **{}** do?" if moves else "**{}** can do nothing more now.", actor.name)
    key = md("-# {} marks what this turn has no room for.", _OVER) if over else None
    return Reply(lines((words, key)), rows=rows, private=True, replaces=replaces)


def submenu(context: PlayContext, press: Press) -> Reply:
    """Show the moves that are under another, and can be made now."""
    actor, parent = presses.find(context, press)
    possible = catalog.possible(context.table, actor, parent.label)
    labels = {
        move.key: f"{_OVER} " * (verdict is Verdict.GOES_OVER) + move.shown
        for move, verdict in possible
    }
    wanted = len(labels) if parent.under else 0
    words = md("{}", parent.asks) if labels else md("None of those can be done now.")
    more = md("-# A command can name the rest.") if len(labels) > _ROWS * CHOICES else None
    return Reply(lines((words, more)), rows=_rows(labels, wanted, press), private=True)


def between_turns(context: PlayContext) -> list[Button]:
    """Return buttons for what the caller's creatures can do out of turn. More… has them all."""
    table, timer = context.table, context.timer
    offered = (
        Button(
            f"{clip(actor.name, _NAME_LENGTH)}: {move.shown}",
            "move",
            Press(timer.token, stamp(table, actor), move.key, actor.id),
            ButtonStyle.danger,
        )
        for actor in buttons.between_turns(context)
        for move in catalog.every(table, actor)
        if timer and move.verdict(table, actor) is Verdict.WORKS
    )
    return [*islice(offered, _FITS_A_ROW)]


def _rows(labels: Mapping[str, str], wanted: int, press: Press) -> list[Sequence[Button | Menu]]:
    """Lay out the first moves as buttons, as far as there is room, and the rest in menus."""
    keys, count, room = [*labels], 0, _ROWS
    while room:
        count = min(wanted, room * _FITS_A_ROW)
        if room + ceil((len(keys) - count) / CHOICES) <= _ROWS:
            break
        room, count = room - 1, 0
    width = _FITS_A_PHONE if count <= room * _FITS_A_PHONE else _FITS_A_ROW
    offered = [
        Button(clip(labels[key], _LABEL_LENGTH), "move", press._replace(move=key))
        for key in keys[:count]
    ]
    rows: list[Sequence[Button | Menu]] = [
        offered[at : at + width] for at in range(0, count, width)
    ]
    for at in range(count, len(keys), CHOICES)[: _ROWS - len(rows)]:
        listed = {key: labels[key] for key in keys[at : at + CHOICES]}
        title = ", ".join(label.removeprefix(f"{_OVER} ") for label in islice(listed.values(), 3))
        arguments = press.token, press.stamps, press.actor, at
        rows.append([Menu(f"{title}…", "move_chosen", listed, arguments)])
    return rows


def whom_to_help(table: AnyTable, actor: AnyCreature, move: Move, press: Press) -> Reply:
    """Say why a move cannot help some who need it, with a button for each whom it can."""
    refusals = [(each, move.refusal(table, actor, each)) for each in move.targets or ()]
    offered = [
        Button(f"{move.shown}: {each.name}", "move", press._replace(target=each.id))
        for each, refusal in refusals
        if not refusal
    ]
    text = lines(md("**{}**: {}", each.name, str(why)) for each, why in refusals if why)
    return Reply(text, rows=[offered], private=True)


def form(actor: AnyCreature, move: Move, targets: Sequence[AnyCreature], press: Press) -> Form:
    fields: list[Field | Menu] = [target_menu(move, targets)] if targets else []
    if prompt := move.prompt:
        fields.append(
            Field(
                "text",
                prompt.label,
                prompt.default,
                longest=prompt.longest,
                required=prompt.required,
            )
        )
    named = (each.name for each in move.targets or () if each.id == press.target)
    title = " ".join((f"{actor.name}: {move.shown}", *named))
    return Form(title, "move_form", [*fields, NARRATION], press)


def target_menu(move: Move, targets: Sequence[AnyCreature]) -> Menu:
    more = " (a command can name the rest)" if len(targets) > CHOICES else ""
    most, names = move.most_targets or 1, {target.id: target.name for target in targets}
    label = move.target_label if most == 1 else f"Up to {most} targets"
    if move.helps and len(targets) < len(move.targets or ()):
        label += " (others are out of reach)"
    return Menu(label + more, "target", names, several=most > 1, most=most)
