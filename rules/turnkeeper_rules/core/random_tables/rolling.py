"""Rolling on a random table."""

from collections.abc import Iterable

from turnkeeper_rules import dice
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.refusal import Refused

from . import limits, monsters, nesting, results, table_dice
from .events import InnerRoll, RandomTableRolled
from .model import Library, RandomTable


def roll(
    table: AnyTable,
    random_table: RandomTable,
    library: Library,
    bestiary: Iterable[str],
    *,
    id: str,
    private: bool,
) -> None:
    """Roll a row, fill in its dice and links from left to right, and record the result."""
    # Saving checks this too, but an undo in another channel can bring an old link back.
    nesting.check(library, [random_table])
    roller = _Roller(table.dice, library)
    total = roller.total(random_table)
    text = shorten(roller.result(random_table, total), limits.ROLLED_LENGTH)
    table.record(
        RandomTableRolled(
            id=id,
            table=random_table.name,
            dice=random_table.dice,
            total=total,
            text=text,
            private=private,
            inner=tuple(roller.inner),
            missing=tuple(dict.fromkeys(roller.missing)),
            monsters=monsters.named_in(text, bestiary),
        )
    )


class _Roller:
    """One roll, with all the tables that it leads to."""

    def __init__(self, source: DiceSource, library: Library) -> None:
        self._source, self._library = source, library
        self._dice_left = limits.DICE_IN_A_ROLL
        self.inner: list[InnerRoll] = []
        self.missing: list[str] = []

    def total(self, random_table: RandomTable) -> int:
        return table_dice.parse(random_table.dice).roll(self._die)

    def result(self, random_table: RandomTable, total: int) -> str:
        return "".join(map(self._filled, results.parts(random_table.row_for(total).text)))

    def _filled(self, part: str | results.Dice | results.Link) -> str:
        if isinstance(part, results.Dice):
            [result] = dice.roll(part.expression, self._die)
            if result.faces:
                self.inner.append(InnerRoll(part.written, result.total))
            return f"{result.total} {result.comment}".strip()
        if isinstance(part, results.Link):
            return self._linked(part.name)
        return part

    def _linked(self, name: str) -> str:
        linked = self._library.get(fold(name))
        if linked is None:
            self.missing.append(name)
            return f"{{{name}}}"
        total = self.total(linked)
        self.inner.append(InnerRoll(linked.dice, total, linked.name))
        return self.result(linked, total)

    def _die(self, sides: int) -> int:
        if not self._dice_left:
            raise Refused(
                f"That result needs more than the {limits.DICE_IN_A_ROLL:,} dice that one roll "
                "can use. Give its rows fewer with /table save."
            )
        self._dice_left -= 1
        return self._source.roll(sides)
