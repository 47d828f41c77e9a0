"""Damage and healing for several creatures from one roll, and the saves against it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from .amounts import Amount, roll_amount

_DAMAGE = "Damage"
_FILLER = re.compile(r"\b(?:dc|vs|difficulty|save|against)(?![a-z])|[:,.=]")
_DIFFICULTY = re.compile(r"[-+]?[0-9]+")
_DIFFICULTIES = range(limits.LOWEST_DIFFICULTY, limits.HIGHEST_DIFFICULTY + 1)


@event("amount_rolled")
class AmountRolled(Event):
    """One roll for a whole group. Players are shown it if they know of any of the group.

    Healing would tell them a foe's numbers, so they must also know the stats of one.
    """

    first: CreatureRef
    what: str
    shown: str

    def describe(self, viewer: Viewer) -> Markup | None:
        is_open = self.what == _DAMAGE or viewer.sees_stats(self.first)
        return md("🎲 {}: **{}**", self.what, self.shown) if is_open else None


@dataclass(frozen=True)
class Rolled:
    """An amount that has been rolled: each of its parts, with the game's unit for it."""

    parts: tuple[tuple[Amount, str], ...]

    @classmethod
    def of(cls, table: AnyTable, typed: str, group: Sequence[AnyCreature], what: str) -> Self:
        parts = tuple((roll_amount(table.dice, e), u) for e, u in table.rules.split_amount(typed))
        if any(amount.faces for amount, _ in parts):
            shown = ", ".join(f"{a.total} {unit}".strip() + a.breakdown for a, unit in parts)
            first = min(map(table.ref, group), key=lambda who: (who.hidden, who.stats_hidden))
            table.record(AmountRolled(first, what, shown))
        return cls(parts)

    def text(self, *, halved: bool = False) -> str:
        """Write it as plain numbers, which a game takes as it does a typed amount."""
        share = 2 if halved else 1
        return ", ".join(f"{each.total // share} {unit}".strip() for each, unit in self.parts)

    @property
    def has_a_half(self) -> bool:
        return any(each.total > 1 for each, _ in self.parts)


def read(typed: str) -> Check:
    """Read a save, such as `dex 1`: an ability and a difficulty, in either order."""
    text = _FILLER.sub(" ", plain_minus(fold(typed)))
    numbers, ability = _DIFFICULTY.findall(text), " ".join(_DIFFICULTY.sub(" ", text).split())
    ability = "save" if fold(typed) == "save" else ability  # A game may have only the one.
    if (
        not ability
        or len(numbers) > 1
        or any(len(n) > 4 or int(n) not in _DIFFICULTIES for n in numbers)
    ):
        raise Refused(f"{quote(typed)} is no save. Give one ability, and then a difficulty.")
    return Check(ability=ability, difficulty=int(numbers[0]) if numbers else None, is_save=True)


def passes(table: AnyTable, creature: AnyCreature, save: Check | None) -> bool:
    """Roll a save, if there is one. It costs no action."""
    if save is None:
        return False
    result = table.rules.check(table, table.current(creature), save)
    if result.passed is None:
        raise Refused(f"That save needs a difficulty, such as {save.ability} 8.")
    return result.passed


def damage(
    table: AnyTable,
    targets: Sequence[AnyCreature],
    amount: str,
    save: Check | None = None,
    *,
    half: bool = False,
) -> None:
    """Roll the amount once, then each target's save. A success takes nothing, or `half`."""
    if half and save is None:
        raise Refused("“half” is what a successful save takes. Give a “save” too.")
    if len(targets) == 1 and save is None:
        table.rules.damage(table, targets[0], amount)
        return
    rolled = Rolled.of(table, amount, targets, _DAMAGE)
    for target in targets:
        saved = passes(table, target, save)
        if not saved or (half and rolled.has_a_half):
            table.rules.damage(table, table.current(target), rolled.text(halved=saved))
