"""What an action's form asks for besides its targets: an amount, a creature or a square."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from turnkeeper.play.moves.move import Prompt
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions, squares
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.actions import library, uses
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.steps.beings import Become, Choice, Summon
from turnkeeper_rules.games.d20.actions.steps.space import Teleport
from turnkeeper_rules.games.d20.compendium import forms
from turnkeeper_rules.games.d20.options import edition_of
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

Fill = Callable[[D20Table, Attack, str], Attack]
"""Puts what was typed into an attack, or refuses it."""

_CREATURE = Prompt(
    "Which creature? Empty for the usual one", longest=limits.NAME_LENGTH, required=False, sample=""
)


def needed(
    table: D20Table, me: D20Creature, chosen: Named, targets: Sequence[D20Creature]
) -> tuple[Prompt, Fill] | tuple[None, None]:
    if is_pool(chosen):
        return _amount(me, chosen, targets), _with_amount
    for step in chosen.action.every_step:
        if isinstance(step, Summon | Become) and step.choice.offer:
            return _CREATURE, partial(_with_creature, step.choice)
        if isinstance(step, Teleport) and positions.is_on_map(table, me):
            here = str(table.board.tokens[me.id].at)
            return Prompt(f"To which square, from {here}?", longest=8, sample=here), _with_square
    return None, None


def is_pool(chosen: Named) -> bool:
    return chosen.action.heals is not None and chosen.action.heals.formula is None


def _amount(me: D20Creature, chosen: Named, patients: Sequence[D20Creature]) -> Prompt:
    """Ask how much of a pool to use. It suggests what the first patient lacks."""
    lacking = [patient.sheet.max_hp - patient.sheet.hp for patient in patients[:1]]
    left = [uses.left(me, drawn) for drawn in uses.drawn_on(me, chosen)]
    label = f"How much, of the {min(left)} left?" if left else "How much?"
    return Prompt(label, str(max(1, min([*lacking, *left], default=1))), longest=4)


def _with_amount(table: D20Table, attack: Attack, typed: str) -> Attack:
    if not (typed.isdecimal() and int(typed)):
        raise Refused(f"{quote(typed)} is no amount. Give a whole number, such as 5.")
    return replace(attack, amount=int(typed))


def _with_creature(choice: Choice, table: D20Table, attack: Attack, typed: str) -> Attack:
    if not (typed and attack.weapon):
        return attack
    name = library.base_name(attack.weapon)
    level = attack.weapon.removeprefix(name)
    return replace(
        attack, weapon=f"{name} ({forms.chosen(choice, typed, edition_of(table))}){level}"
    )


def _with_square(table: D20Table, attack: Attack, typed: str) -> Attack:
    square = squares.read_square(typed)
    squares.require_on_map(positions.require_map(table).terrain, square)
    return replace(attack, aim=square)
