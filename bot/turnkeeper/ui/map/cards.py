"""The map's card, for when there is no tracker to carry it, and the buttons that go with a map."""

from collections.abc import Sequence

from discord import ButtonStyle

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.reply import GREY, Button, Card, MapView
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.dungeon import marching
from turnkeeper_rules.core.map import doors, fog, passages, positions
from turnkeeper_rules.core.model.events import PLAYERS, Viewer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.markup import Markup, lines, md

from . import marks

DETAILS = Button("Details", "details", (0, 0))
MOVE = Button("Move", "walk", ("",), ButtonStyle.primary)
_STAIRS = Button("🪜 Take the stairs", "stairs")
_MOST_DOORS = 2


def view(
    context: PlayContext, viewer: Viewer, *, whole: bool = False, mover: str | None = None
) -> MapView | None:
    """Return the picture to draw, unless there is no map or the viewer has seen none of it."""
    table = context.table
    if table.map is None or not (viewer.gm or table.board.seen or fog.in_sight(table).any()):
        return None
    return MapView(table.copy(table.dice), viewer, whole=whole, mover=mover)


def card(context: PlayContext, viewer: Viewer, *, whole: bool = False) -> Card:
    """List everyone on the map, over its picture. The GM gets all of it."""
    table, shown = context.table, view(context, viewer, whole=whole or viewer.gm)
    rows = [
        md("**{}** · {}{}", creature.name, spot.text, " · hidden" if creature.hidden else "")
        for id, spot in marks.spots(table, viewer).items()
        if (creature := table.creatures[id])
    ]
    empty = "Nobody is on it yet." if shown else "The party has seen none of it yet."
    title = positions.require_map(table).name if viewer.gm else "The map"
    return Card(title, lines(rows) or empty, colour=GREY, map=shown)


def notes(context: PlayContext) -> list[Card]:
    """Return the GM's notes, numbered as in the picture."""
    listed = enumerate(positions.require_map(context.table).notes, 1)
    text = lines(md("**{}.** {}: {}", number, each.at, each.text) for number, each in listed)
    texts = {"Notes": text, "Locks, and difficulties of doors": _catches(context)}
    return [Card(title, text) for title, text in texts.items() if text]


def _catches(context: PlayContext) -> Markup:
    catches = positions.require_map(context.table).catches
    named = (c.door if c.difficulty is None else f"{c.door} ({c.difficulty})" for c in catches)
    return md("{}", ", ".join(named))


def moves_of(context: PlayContext, creatures: Sequence[AnyCreature]) -> list[Button]:
    """Return Move if any of these is on the map, and a button for a closed door next to one."""
    table = context.table
    placed = [each for each in creatures if positions.is_on_map(table, each)]
    near = doors.beside(table, PLAYERS, *(c for c in placed if not c.is_monster))
    closed = [*dict.fromkeys(str(door) for door in near if not door.is_open)]
    return (
        [MOVE, *(door_button(each, opens=True) for each in closed[:_MOST_DOORS])] if placed else []
    )


def free_moves(context: PlayContext) -> list[Button]:
    """As `moves_of`, for the party while no fight has begun."""
    table = context.table
    if table.fight and table.fight.round:
        return []
    known = (each for each, _ in fog.located(table, PLAYERS))
    buttons = moves_of(context, [each for each in known if not turns.is_out(table, each)])
    if fog.is_on(table) and (party := marching.party(table)):
        start = table.board.tokens[party[0].id].at
        buttons += Button("🧭 Go on", "go_on", (start,)), Button("🔎 Search", "search")
    if passages.stairs_here(table):
        buttons = [*buttons[:1], _STAIRS, *buttons[1:][-3:]]  # A row holds five.
    return buttons


def door_button(name: str, *, opens: bool) -> Button:
    return Button(f"🚪 {'Open' if opens else 'Close'} {name}", "door", (name, int(opens)))
