"""The private panel behind Move: pick a creature to go up to, or a column and then a square."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.map import moving
from turnkeeper.ui.reply import BLUE, Button, Card, Menu, Reply
from turnkeeper.ui.transport.payload import CHOICES
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.dungeon import pacing
from turnkeeper_rules.core.map import doors, fog, movement
from turnkeeper_rules.core.map.squares import Block, filled_with, mask_of
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Ground, Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import cards

_ROOM_FOR_CREATURES = 5
_MOST_MENUS = 2
"""For the columns, and again for the squares of one. Those furthest away are left out."""


def panel(
    context: PlayContext, key: str, column: int | None = None, *, replaces: bool = False
) -> Reply:
    group = moving.chosen(context, key)
    survey = Survey(context.table, group[0])
    here, key = survey.token.at, moving.key_of(group)
    reach = [Square(x, y) for y, x in np.argwhere(survey.in_reach).tolist()]
    rows: list[Sequence[Button | Menu]]
    if in_column := {e.y: (str(e), _priced(survey, str(e), e)) for e in reach if e.x == column}:
        rows = [*menus("Square", in_column, here.y, "walk_to", (key, here))]
        rows.append([Button("Another column", "walk", (key,))])
    else:
        columns = {each.x: (str(each.x), each.column) for each in reach}
        rows = [*menus("Column", columns, here.x, "walk_column", (key,))]
        places = dict(islice(_landmarks(survey), CHOICES - _ROOM_FOR_CREATURES))
        if goals := dict(islice(_creatures(survey, group), CHOICES - len(places))) | places:
            label = "Go up to someone" + (", a door or stairs" if places else "")
            rows.insert(0, [Menu(label, "walk_to", goals, (key, here, "c"))])
        rows += _other_rows(context, group)
    picture = cards.view(context, context.viewer, mover=group[0].id)
    card = Card("", _heading(survey, group, bool(reach)), colour=BLUE, map=picture)
    return Reply(cards=[card], rows=rows, private=True, replaces=replaces)


def _heading(survey: Survey, group: Sequence[AnyCreature], can_move: bool) -> Markup:
    name, here = _name(group), survey.token.at
    if not can_move:
        why = turns.why_immobile(survey.table, survey.creature)
        return md("{}", why) if why else md("**{}** has nowhere to go from {}.", name, here)
    if survey.actions is None:
        return md("Where does **{}** go from {}? Pick a column, and then its square.", name, here)
    return md(
        "**{}** is at {}, and can move {} ft: anywhere blue. Pick a column, and then its square.",
        name,
        here,
        f"{survey.feet:,.0f}",
    )


def _creatures(survey: Survey, group: Sequence[AnyCreature]) -> Iterator[tuple[str, str]]:
    """Yield the id and the label of each creature that is a move away, the nearest first."""
    ends, here = [], Block.at(survey.token.at)
    for other, _ in sorted(survey.others.values(), key=lambda e: here.feet_to(e[1]))[: 2 * CHOICES]:
        with suppress(Refused):
            end = movement.position_for(survey, other, SQUARE_FEET)
            movement.require_in_reach(survey, end)
            ends += [(other, end)] if end != survey.token.at and other not in group else []
    for other, end in sorted(ends, key=lambda each: survey.routes.feet_to(each[1])):
        yield other.id, _priced(survey, other.name, end)


def _landmarks(survey: Survey) -> Iterator[tuple[str, str]]:
    """Yield the square and the label of the way to the stairs and each closed door, under fog."""
    if not (fog.is_on(survey.table) and pacing.is_exploring(survey.table)):
        return
    terrain = fog.known(survey.table, PLAYERS)
    stairs = (Square(x, y) for y, x in np.argwhere(filled_with(terrain, Ground.STAIRS)).tolist())
    closed = (door for door in doors.listed(terrain) if not door.is_open)
    for goals in (
        {f"Stairs at {square}": Block.at(square) for square in stairs},
        {f"Door at {d}": Block.around(d.sides[0]).grown(int(d.thin is None)) for d in closed},
    ):
        ends = {
            end: name
            for name, block in goals.items()
            if (end := survey.routes.nearest(mask_of(terrain, [block]) & survey.in_reach))
        }
        for end in sorted(ends, key=survey.routes.feet_to):
            yield str(end), _priced(survey, ends[end], end)


def _priced(survey: Survey, name: str, end: Square) -> str:
    feet = survey.routes.feet_to(end)
    actions = survey.actions_for(feet) if turns.counts_actions(survey.table, survey.creature) else 0
    cost = "a dash" if survey.is_dash(feet) else counted(actions, "action") if actions else ""
    risk = "⚠️ provokes" if survey.provokes(end) else ""
    return " · ".join(filter(None, (name, f"{feet} ft", cost, risk)))


def menus(
    what: str,
    choices: Mapping[int, tuple[str, str]],
    near: int,
    action: str,
    arguments: tuple[object, ...],
) -> Iterator[list[Menu]]:
    """Yield the rows of menus for some values and labels, which are keyed by their position."""
    kept = sorted(sorted(choices, key=lambda at: abs(at - near))[: _MOST_MENUS * CHOICES])
    for start in range(0, len(kept), CHOICES):
        part = dict(choices[at] for at in kept[start : start + CHOICES])
        first, *rest = (label.partition(" ")[0] for label in part.values())
        label = f"{what} {first}" + (f" to {rest[-1]}" if rest else "")
        yield [Menu(label, action, part, (*arguments, start))]


def _other_rows(
    context: PlayContext, group: Sequence[AnyCreature]
) -> list[Sequence[Button | Menu]]:
    near = (door for each in group for door in doors.beside(context.table, context.viewer, each))
    buttons = {str(door): cards.door_button(str(door), opens=not door.is_open) for door in near}
    others = {moving.key_of(each): _name(each) for each in moving.choices(context) if each != group}
    menu = [Menu("Move someone else", "walk_as", others)] if others else []
    return [row for row in (menu, [*buttons.values()][:5]) if row]


def _name(group: Sequence[AnyCreature]) -> str:
    return group[0].name if len(group) == 1 else "the party"
