"""The controls that list a creature's moves, and make one."""

from discord import Interaction

from turnkeeper.play.moves import areas, presses
from turnkeeper.play.moves.presses import Press
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport.controls import all_chosen, chosen, control, filled_in
from turnkeeper.ui.views.controls import areas as area_views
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
    press = press._replace(stamps=presses.stamp(table, actor), actor=actor.id)
    if move.asks:
        return await show(interaction, moves.submenu, press)
    if move.area:
        return await show(interaction, area_views.panel, press._replace(target=""), replaces=False)
    targets = [] if press.target else list(move.open_targets(table, actor))
    most = move.most_targets or 1
    misses_some = move.helps and 0 < len(targets) < len(move.targets or ())
    if misses_some and most == 1:
        return moves.whom_to_help(table, actor, move, press)
    if move.prompt or move.confirms or misses_some or len(targets) > (most if move.helps else 1):
        return moves.form(actor, move, targets, press)
    if targets:
        press = press._replace(target=",".join(target.id for target in targets))
    return await play(interaction, presses.make, press)


@control("move_chosen")
async def move_chosen(
    interaction: Interaction, token: str, stamps: str, actor: str, _menu: str
) -> Response:
    return await move_pressed(interaction, *Press(token, stamps, chosen(interaction), actor))


@control("move_form")
async def move_form_submitted(interaction: Interaction, *arguments: str) -> Reply:
    form, press = filled_in(interaction), Press(*arguments)
    press = press._replace(target=form.get("target", press.target))
    return await play(interaction, presses.make, press, form.get("text", ""), form.get("say"))


@control("aim_again")
async def aim_again_pressed(interaction: Interaction, *press: str) -> Response:
    return await show(interaction, area_views.panel, Press(*press))


@control("aim_over")
async def creatures_chosen(interaction: Interaction, *press: str) -> Response:
    return await show(interaction, area_views.panel, Press(*press), over=all_chosen(interaction))


@control("aim_column")
async def column_chosen(interaction: Interaction, *arguments: str) -> Response:
    *press, _menu = arguments
    return await show(interaction, area_views.panel, Press(*press), column=int(chosen(interaction)))


@control("aim_at")
async def aim_chosen(interaction: Interaction, *arguments: str) -> Response:
    *press, _menu = arguments
    aimed = Press(*press)._replace(target=chosen(interaction))
    return await show(interaction, area_views.panel, aimed)


@control("aim_use")
async def use_pressed(interaction: Interaction, *arguments: str) -> Reply:
    *press, checksum = arguments
    return await play(interaction, areas.use, Press(*press), checksum)
