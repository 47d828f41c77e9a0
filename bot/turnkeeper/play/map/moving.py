"""Use cases: moving on the map, and using its doors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from turnkeeper.play.combat import buttons
from turnkeeper.play.combat.acting import ActionOptions, begin, begin_action, narrate, perform
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import deeds, turns
from turnkeeper_rules.core.combat.choices import play
from turnkeeper_rules.core.dungeon import marching, pacing, stages
from turnkeeper_rules.core.map import doors, positions, squares
from turnkeeper_rules.core.map.doors import Door
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.parsing.names import fold, matches
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused, Unclear

_SQUARE, _NEXT_TO = "square ", "next to "


def movers(context: PlayContext, as_: str | None) -> list[AnyCreature]:
    """Find who moves. While nobody is up, a GM who names nobody moves the party.

    Until a fight begins, so does anyone in it who names the party.
    """
    table = context.table
    is_implied = as_ is None and context.is_gm and not turns.up(table)
    is_named = as_ is not None and fold(as_).removeprefix("the ") == PARTY and may_lead(context)
    if (is_implied or is_named) and (party := marching.party(table)):
        return party
    return groups.actors(context, as_, with_hidden=table.map is not None)


def may_lead(context: PlayContext) -> bool:
    """Check whether the caller may move the whole party now."""
    table = context.table
    return pacing.is_exploring(table) and any(map(context.controls, pacing.explorers(table)))


def set_order(context: PlayContext, order: str, to: str | None, options: ActionOptions) -> None:
    """Set the marching order. With somewhere to go, the party then goes there."""
    if not any(creature.side == PARTY for creature in lookup.controlled(context)):
        raise Refused("Only someone with a character here can set the marching order.")
    marching.set_order(context.table, groups.targets(context, order))
    if to is None:
        narrate(context, options.say)
    else:
        move(context, to, replace(options, as_=options.as_ or PARTY))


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
    leads = not turns.up(table) if context.is_gm else may_lead(context)
    party = marching.party(table) if leads else []
    if not placed:
        creature = lookup.actor(context, None)
        positions.require_token(table, creature)
        turns.spend_on_map(table.copy(table.dice), creature, 0, "move")
        return [[creature]]
    if len(party) < 2:
        return placed
    return [party, *placed] if context.is_gm else [*placed, party]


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
    # Whoever is at the front opens it for the party.
    party = marching.party(context.table) if may_lead(context) else []
    front = min(filter(is_by_it, party), key=lambda c: not context.owns(c), default=None)
    if context.is_gm:
        trier = front if doors.catch_of(context.table, door) else None
        _use(context, next(filter(is_by_it, lookup.whose_turn(context)), trier), door)
    else:
        _use(context, front or _door_user(context, None, is_by_it), door)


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
    table, told = context.table, len(context.table.events)
    marches = _marches(context, group, to)

    def go(goal: Square | AnyCreature) -> None:
        if marches:
            marching.march(table, [*map(table.current, group)], goal)
        else:
            play(table, deeds.Walk(actors, goal if isinstance(goal, Square) else goal.id))

    if isinstance(to, Square) and (marches or len(group) == 1):
        stages.walk(table, group, to, go)
    else:
        go(to)
        pacing.spend_on_walks(table, table.events[told:])


def _marches(context: PlayContext, group: Sequence[AnyCreature], to: Square | AnyCreature) -> bool:
    """Check for the whole party going in file. With no order, a GM's gathers around a square."""
    if len(group) < 2 or not pacing.is_exploring(context.table):
        return False
    is_party = list(group) == [member for member in marching.party(context.table) if member != to]
    return is_party and (not context.is_gm or any(member.file for member in group))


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
