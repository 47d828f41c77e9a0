"""The private panel that aims an area, and shows whom it would catch before it is used."""

from collections.abc import Iterator, Sequence

from discord import ButtonStyle

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves.areas import AreaMove, Choice
from turnkeeper.play.moves.presses import Press
from turnkeeper.ui.map import move_panel
from turnkeeper.ui.reply import BLUE, Button, Card, MapView, Menu, Reply
from turnkeeper_rules.core.map.aiming import Aiming
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, lines, md

_Row = Sequence[Button | Menu]


def panel(
    context: PlayContext,
    press: Press,
    *,
    over: Sequence[str] = (),
    column: int | None = None,
    replaces: bool = True,
) -> Reply:
    """Show the area over some creatures, at the aim in `press`, or else where it does most good."""
    area = AreaMove(context, press)
    if over or press.target:
        choice: Choice | None = area.over(over) if over else area.read(press.target)
    else:
        choice = area.suggested() if column is None else None
    press = press._replace(target="")
    names = {each.id: each.name for each in area.candidates}
    rows: list[_Row] = [[Menu("Pick whom to catch", "aim_over", names, press, several=True)]]
    picture = None
    if aiming := area.aiming:
        rows += _aims(aiming, press, column)
        covered = aiming.footprint(choice.aim) if choice and choice.aim else None
        picture = MapView(context.table.copy(context.table.dice), aiming.viewer, area=covered)
    if choice:
        rows.insert(0, [_use_button(area, choice, press)])
    title = f"{area.actor.name}: {area.attack.weapon}"
    card = Card(title, _preview(area, choice), colour=BLUE, map=picture)
    return Reply(cards=[card], rows=rows, private=True, replaces=replaces)


def _preview(area: AreaMove, choice: Choice | None) -> Markup:
    shape = area.area.in_words
    if choice is None:
        return md("Where does the {} go? Nothing is used until you confirm.", shape)
    aiming, hurt = area.aiming, _allies_hurt(area, choice)
    names = listing([each.name for each in choice.caught], most=30) or "nobody whom you know of"
    where = f"{aiming.where(choice.aim)}, and " if aiming and choice.aim else ""
    warning = md("⚠️ That would hurt **{}**.", listing(hurt)) if hurt else None
    return lines((md("The {} {}would catch **{}**.", shape, where, names), warning))


def _use_button(area: AreaMove, choice: Choice, press: Press) -> Button:
    hurt = listing(_allies_hurt(area, choice), most=3)
    label = f"Use {area.attack.weapon}" + (f", and hurt {hurt}" if hurt else "")
    style = ButtonStyle.danger if hurt else ButtonStyle.success
    return Button(label, "aim_use", (*press._replace(target=choice.key), choice.checksum), style)


def _allies_hurt(area: AreaMove, choice: Choice) -> list[str]:
    allies = (each.name for each in choice.caught if each.side == area.actor.side)
    return [] if area.move.helps else list(allies)


def _aims(aiming: Aiming, press: Press, column: int | None) -> Iterator[_Row]:
    """Yield a menu of directions or, for a point, of its columns and then of one's squares."""
    if aiming.area.has_direction:
        directions = {f"{aim.x}_{aim.y}": name for name, aim in aiming.directions().items()}
        yield [Menu("Or a direction", "aim_at", directions, (*press, 0))]
    elif aiming.area.has_point:
        here, points = aiming.here.corners[0], [Square(*each) for each in aiming.aims.tolist()]
        if squares := {at.y: (f"{at.x}_{at.y}", str(at)) for at in points if at.x == column}:
            yield from move_panel.menus("Square", squares, here.y, "aim_at", press)
            yield [Button("Another column", "aim_again", press)]
        else:
            columns = {at.x: (str(at.x), at.column) for at in points}
            yield from move_panel.menus("Column", columns, here.x, "aim_column", press)
