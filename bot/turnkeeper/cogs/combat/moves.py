"""The controls that list a creature's moves, and make one."""

from discord import Interaction

from turnkeeper.play.moves import presses
from turnkeeper.play.moves.presses import Press
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport.controls import chosen, control, filled_in
from turnkeeper.ui.views.controls import moves


@control("moves")
async def more_pressed(interaction: Interaction, token: str, actor: str) -> Response:
    return await show(interaction, moves.panel, token, actor)


@control("moves_of")
async def actor_chosen(interaction: Interaction, token: str) -> Response:
    return await show(interaction, moves.panel, token, chosen(interaction), replaces=True)


@control("move")
async def move_pressed(interaction: Interaction, *arguments: str) -> Response:
    """Make the move at once, unless there is something to choose, type or confirm."""
    press = Press(*arguments)
    async with reading(interaction) as context:
        actor, move = presses.find(context, press)
    table = context.table
    targets = [] if press.target else list(move.open_targets(table, actor))
    press = press._replace(stamps=presses.stamp(table, actor), actor=actor.id)
    if move.prompt or move.confirms or len(targets) > 1:
        return moves.form(actor, move, targets, press)
    if targets:
        press = press._replace(target=targets[0].id)
    return await play(interaction, presses.make, press)


@control("move_form")
async def move_form_submitted(interaction: Interaction, *arguments: str) -> Reply:
    form, press = filled_in(interaction), Press(*arguments)
    press = press._replace(target=form.get("target", press.target))
    return await play(interaction, presses.make, press, form.get("text", ""), form.get("say"))
