"""The moves that every game has, and those that a game declares for itself."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import actions, choices, deeds, order, turns
from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.gear.item_requests import ItemRequest
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.interface.values import UNARMED, Attack, Heal
from turnkeeper_rules.core.map import positions, reach
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from .move import Move, Prompt, Verdict, scratch

Moves = Callable[[AnyTable, AnyCreature], Iterable[Move]]

ATTACK, MOVE_AND_ATTACK = "Attack", "Move and attack"
DISTANCE = Prompt("Distance in feet", "30", longest=8)

_FEET = re.compile(r"(ft\.?|feet|foot|['’])\s*$")
_MEANS = Prompt("What does the healing?", longest=limits.NAME_LENGTH)
_TRIGGER = Prompt("What are you waiting for?", longest=limits.TRIGGER_LENGTH)
_own: dict[str, Moves] = {}
_likely: dict[str, Moves] = {}


def moves_of(game: type[AnyRuleset]) -> Callable[[Moves], Moves]:
    """Declare the function that lists a game's own moves for a creature, possible or not."""

    def declare(moves: Moves) -> Moves:
        _own[game.key] = moves
        return moves

    return declare


def likely_moves_of(game: type[AnyRuleset]) -> Callable[[Moves], Moves]:
    """Declare a quicker way to a game's few likely moves than picking its `prominent` ones."""

    def declare(moves: Moves) -> Moves:
        _likely[game.key] = moves
        return moves

    return declare


def own(table: AnyTable, actor: AnyCreature) -> Iterable[Move]:
    listed = _own.get(table.rules.key)
    return listed(table, actor) if listed else ()


def likely(table: AnyTable, actor: AnyCreature) -> Iterable[Move]:
    """Return the game's own moves that deserve a button under the tracker, possible or not."""
    listed = _likely.get(table.rules.key)
    return listed(table, actor) if listed else (m for m in own(table, actor) if m.prominent)


def possible(
    table: AnyTable, actor: AnyCreature, under: str | None = None
) -> list[tuple[Move, Verdict]]:
    """List what a creature can do now. The plain attack gives way to those that name a weapon."""
    listed = (move for move in every(table, actor) if move.under == under)
    plain = scratch(table)  # It is quicker to copy for each trial.
    judged = ((move, move.verdict(plain, actor)) for move in listed)
    moves = [(move, verdict) for move, verdict in judged if verdict.is_possible]
    names_weapons = any(move.label.startswith(f"{ATTACK} ") for move, _ in moves)
    return [(move, verdict) for move, verdict in moves if move.label != ATTACK or not names_weapons]


def every(table: AnyTable, actor: AnyCreature) -> list[Move]:
    """List a creature's moves, possible or not, in the order that they are shown.

    A game's own takes the place of an earlier one with the same label.
    """
    if not turns.may_act(table, actor):
        return [move for move in own(table, actor) if move.between_turns]
    moves: dict[str, Move] = {move.label: move for move in _in_turn(table, actor)}
    return [*moves.values()]


def _in_turn(table: AnyTable, actor: AnyCreature) -> Iterator[Move]:
    yield attack(table, actor)
    weapons = dict.fromkeys(table.rules.weapons(actor))
    if len(weapons) > 1 or table.rules.default_weapon(actor):
        yield from (attack(table, actor, each) for each in weapons)
    if positions.is_on_map(table, actor):
        yield move_and_attack(table, actor)
    yield from own(table, actor)
    yield Move("Heal", heal, targets=_hurt_allies(table, actor), prompt=_MEANS)
    yield Move("Something else", actions.act, prompt=Prompt("What do you do?"))
    others = [each for each in table.fighters if each.id != actor.id and not each.hidden]
    yield Move("Delay", _delay, targets=others, target_label="Until after")
    yield Move("Ready", _ready, prompt=_TRIGGER)
    carried = table.rules.gear.weapons(actor) if table.rules.gear else []
    for name in dict.fromkeys(each.name for each in carried if not each.equipped):
        yield Move(f"Equip {name}", partial(verbs.equip, requests=[ItemRequest(name)], extras={}))


def attack(
    table: AnyTable,
    actor: AnyCreature,
    weapon: str | None = None,
    foes: Sequence[AnyCreature] | None = None,
) -> Move:
    """Return an attack with a weapon, by default the one in hand. A shot asks for its distance.

    `foes` are those standing, from a caller who has listed them already.
    """

    def rule(table: AnyTable, actor: AnyCreature, foe: AnyCreature, distance: str = "") -> None:
        typed = None if positions.are_on_map(table, actor, foe) else feet(distance)
        _strike(table, actor, foe, Attack(weapon=weapon, distance=typed))

    label = {None: ATTACK, UNARMED: f"{ATTACK} unarmed"}.get(weapon, f"{ATTACK} with {weapon}")
    foes = turns.foes_standing(table, actor) if foes is None else foes
    if weapon and table.rules.area(actor, Attack(weapon=weapon)):
        return area_move(label, Attack(weapon=weapon), foes)
    close = Move(label, rule, targets=foes, decided_before_dice=True)
    unmapped = needing_distance(table, actor, foes)
    if unmapped and close.refusal(table, actor, unmapped[0]):
        return replace(close, prompt=DISTANCE)
    return close


def area_move(
    label: str, attack: Attack, targets: Sequence[AnyCreature], *, helps: bool = False
) -> Move:
    """Return an attack that has an area. It is possible if that could catch any of the targets."""

    def rule(table: AnyTable, actor: AnyCreature, target: AnyCreature) -> None:
        choices.play(table, deeds.UseOn(alone(actor), (target.id,), attack))

    return Move(label, rule, targets=targets, helps=helps, area=attack)


def needing_distance(
    table: AnyTable, actor: AnyCreature, foes: Sequence[AnyCreature]
) -> Sequence[AnyCreature]:
    """List the foes whose distance would have to be typed for a shot."""
    if "distance" not in table.rules.shared_options:
        return ()
    placed = table.board.tokens if positions.is_on_map(table, actor) else ()
    return [foe for foe in foes if foe.id not in placed]


def move_and_attack(table: AnyTable, actor: AnyCreature) -> Move:
    """Return an attack with the weapon in hand, on a foe that is not yet within its reach."""

    def rule(table: AnyTable, actor: AnyCreature, foe: AnyCreature) -> None:
        _strike(table, actor, foe, Attack(approach=True))

    foes = reach.nearest_first(table, actor, turns.foes_standing(table, actor))
    near = {foe.id for foe in within_reach(table, actor, foes)}
    return Move(MOVE_AND_ATTACK, rule, targets=[foe for foe in foes if foe.id not in near])


def within_reach(
    table: AnyTable, actor: AnyCreature, foes: Iterable[AnyCreature]
) -> Iterator[AnyCreature]:
    """Yield the foes for whom the map has nothing against an attack with the weapon in hand."""
    here, blocks = positions.block_of(table, actor), positions.blocks(table)
    reaches: dict[int, int | None] = {}  # The weapon may depend on the distance.
    for foe in foes:
        if not (here and (there := blocks.get(foe.id))):
            yield foe
            continue
        if (distance := here.feet_to(there)) not in reaches:
            reaches[distance] = table.rules.reach(table, actor, Attack(distance=distance))
        limit = reaches[distance]
        if (limit is None or distance <= limit) and positions.is_within(table, actor, foe, None):
            yield foe


def feet(typed: str) -> int | None:
    digits = _FEET.sub("", typed.lower()).strip()
    if digits and not (digits.isascii() and digits.isdigit() and int(digits) <= limits.FEET):
        raise Refused(f"{quote(typed)} is no distance. Give a whole number of feet, such as 30.")
    return int(digits) if digits else None


def alone(actor: AnyCreature) -> deeds.Actors:
    return deeds.Actors((actor.id,), lenient=False)


def _strike(table: AnyTable, actor: AnyCreature, foe: AnyCreature, attack: Attack) -> None:
    choices.play(table, deeds.Strike(alone(actor), foe.id, attack))


def _ready(table: AnyTable, actor: AnyCreature, trigger: str) -> None:
    choices.play(table, deeds.Ready((actor.id,), trigger))


def heal(table: AnyTable, healer: AnyCreature, patient: AnyCreature, means: str) -> None:
    choices.play(table, deeds.Treat(deeds.Actors((healer.id,)), (patient.id,), Heal(means=means)))


def _delay(table: AnyTable, actor: AnyCreature, after: AnyCreature) -> None:
    order.delay(table, [actor], after)


def _hurt_allies(table: AnyTable, actor: AnyCreature) -> list[AnyCreature]:
    allies = (each for each in table.fighters if each.side == actor.side and not each.hidden)
    return [each for each in allies if (health := table.rules.health(each)).left < health.most]
