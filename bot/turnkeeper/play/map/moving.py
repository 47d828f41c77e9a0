"""Use cases: moving on the map, and using its doors."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from turnkeeper.play.combat import buttons
from turnkeeper.play.combat.acting import ActionOptions, begin, begin_action, perform
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import deeds, turns
from turnkeeper_rules.core.combat.choices import play
from turnkeeper_rules.core.map import doors, positions, squares
from turnkeeper_rules.core.map.doors import Door
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.parsing.names import fold, matches
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused, Unclear

_SQUARE, _NEXT_TO = "square ", "next to "


def movers(context: PlayContext, as_: str | None) -> list[AnyCreature]:
    """Find who moves. While nobody is up, a GM who names nobody moves the party."""
    table = context.table
    if as_ is None and context.is_gm and not turns.up(table) and (party := _party(context)):
        return party
    return groups.actors(context, as_, with_hidden=table.map is not None)


def move(context: PlayContext, to: str, options: ActionOptions) -> None:
    positions.require_map(context.table)
    _move(context, movers(context, options.as_), _destination(context, to), options)


def move_without_map(context: PlayContext, options: ActionOptions) -> None:
    perform(context, options, context.rules.move_without_map)


def choices(context: PlayContext) -> list[list[AnyCreature]]:
    """List whom the caller's Move button could be for: one creature each, or else the party."""
    table = context.table
    positions.require_map(table)
    free = [c for c in lookup.controlled(context) if not table.in_combat(c)]
    mine = [*buttons.able(context), *(each for each in free if not turns.is_out(table, each))]
    placed = [[each] for each in mine if positions.is_on_map(table, each)]
    party = _party(context) if context.is_gm and not turns.up(table) else []
    if not placed:
        creature = lookup.actor(context, None)
        positions.require_token(table, creature)
        turns.spend_on_map(table.copy(table.dice), creature, 0, "move")
        return [[creature]]
    return [party, *placed] if len(party) > 1 else placed


def key_of(group: Sequence[AnyCreature]) -> str:
    return group[0].id if len(group) == 1 else PARTY


def chosen(context: PlayContext, key: str, start: str | None = None) -> list[AnyCreature]:
    """Find the one of `choices` that a control names, unless it has left the square `start`."""
    group = next((each for each in choices(context) if key in ("", key_of(each))), None)
    if group is None or start not in (None, str(context.table.board.tokens[group[0].id].at)):
        raise Refused("That move is over. Press Move on the newest message.")
    return group


def press(context: PlayContext, key: str, start: str, picked: str) -> None:
    """Make a move that was picked from a menu: to a square, or up to the creature with that id."""
    group = chosen(context, key, start)
    _move(
        context, group, squares.as_square(picked) or lookup.by_id(context, picked), ActionOptions()
    )


def use_door(context: PlayContext, at: str, as_: str | None) -> None:
    """Open or close a door: as a creature or, for a GM who names none, outright."""
    table = context.table
    positions.require_map(table)
    user = None if context.is_gm and as_ is None else _door_user(context, as_, _is_by(context, at))
    _use(context, user, doors.find(table, context.viewer, at, user))


def press_door(context: PlayContext, at: str, *, opens: bool) -> None:
    """As `use_door`, for a button. A GM's press counts for whoever is up, if next to the door."""
    door, is_by_it = doors.find(context.table, context.viewer, at), _is_by(context, at)
    if door.is_open == opens:
        raise Refused(f"The door at {door} is already {'open' if opens else 'closed'}.")
    if context.is_gm:
        _use(context, next(filter(is_by_it, lookup.whose_turn(context)), None), door)
    else:
        _use(context, _door_user(context, None, is_by_it), door)


def _use(context: PlayContext, user: AnyCreature | None, door: Door) -> None:
    if user is None:
        doors.toggle(context.table, door)
    else:
        begin_action(context, [user], None)
        doors.use(context.table, user, door)


def _door_user(
    context: PlayContext, as_: str | None, is_by_it: Callable[[AnyCreature], bool]
) -> AnyCreature:
    """Of a player's several creatures, the one that is next to the door is meant."""
    if as_ is None:
        mine = buttons.able(context) or lookup.controlled(context)
        if user := next(filter(is_by_it, mine), None):
            return user
    return lookup.actor(context, as_)


def _is_by(context: PlayContext, at: str) -> Callable[[AnyCreature], bool]:
    named = doors.named_squares(at)

    def is_by_it(creature: AnyCreature) -> bool:
        near = doors.beside(context.table, context.viewer, creature)
        return any(named <= door.squares for door in near)

    return is_by_it


def _move(
    context: PlayContext,
    group: Sequence[AnyCreature],
    to: Square | AnyCreature,
    options: ActionOptions,
) -> None:
    if len(group) > 1 and not isinstance(to, Square):
        group = [each for each in group if each.id != to.id]
    actors = begin(context, group, options, lenient=True)
    play(context.table, deeds.Walk(actors, to if isinstance(to, Square) else to.id))


def _destination(context: PlayContext, typed: str) -> Square | AnyCreature:
    text = fold(typed)
    names = [each.name for each in lookup.present(context)]
    is_name = text in map(fold, names)
    if text.startswith(_NEXT_TO) and not is_name:
        return lookup.target(context, text.removeprefix(_NEXT_TO))
    square = squares.as_square(text.removeprefix(_SQUARE))
    if square and is_name:
        question = f"{quote(typed)} is both a square and a creature. Which is meant?"
        raise Unclear(question, (_SQUARE + typed, _NEXT_TO + typed), typed)
    if square:
        return square
    if not matches(typed, lookup.known(context), attrgetter("name")) and not text[:1].isalpha():
        squares.read_square(typed)
    return lookup.target(context, typed)


def _party(context: PlayContext) -> list[AnyCreature]:
    table = context.table
    placed = (each for each, _ in positions.everyone(table))
    return [c for c in placed if c.side == PARTY and not c.hidden and not turns.is_out(table, c)]
