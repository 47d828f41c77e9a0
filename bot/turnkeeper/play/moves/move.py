"""A `Move`, and finding out whether it would work by trying it on a copy of the table."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused


@dataclass(frozen=True)
class Prompt:
    """A text that a move needs, which a form asks for."""

    label: str
    default: str = ""
    longest: int = limits.NARRATION_LENGTH


@dataclass(frozen=True)
class Move:
    """One thing that a creature might do. It is offered only while its rule would not refuse."""

    label: str
    rule: Callable[..., object]
    """Takes the table and the creature, then a target if it has `targets`, then any text."""
    _: KW_ONLY
    targets: Sequence[AnyCreature] | None = None
    target_label: str = "Target"
    prompt: Prompt | None = None
    prominent: bool = False
    """It is often the next thing to do, so a player's gets a button under the tracker."""
    confirms: bool = False
    """It opens its form even when there is nothing to choose."""
    helps: bool = False
    """Its targets are allies in need, so one who is out of reach is never passed over unsaid."""
    area: Attack | None = None
    """The attack that it is, if that has an area. It is aimed and confirmed on a panel."""

    @property
    def key(self) -> str:
        return key_of(self.label)

    def apply(
        self, table: AnyTable, actor: AnyCreature, target: AnyCreature | None, text: str
    ) -> None:
        given = [table.current(target)] if target else []
        self.rule(table, table.current(actor), *given, *([text] if self.prompt else []))

    def refusal(
        self, table: AnyTable, actor: AnyCreature, target: AnyCreature | None = None
    ) -> Refused | None:
        """Return why the move would be refused, if it would. The table is left as it is."""
        text = (self.prompt and self.prompt.default) or "anything"
        try:
            self.apply(scratch(table), actor, target, text)
        except Refused as refusal:
            return refusal
        return None

    def open_targets(self, table: AnyTable, actor: AnyCreature) -> Iterator[AnyCreature]:
        return (each for each in self.targets or () if not self.refusal(table, actor, each))

    def is_possible(self, table: AnyTable, actor: AnyCreature) -> bool:
        if self.targets is None:
            return not self.refusal(table, actor)
        return any(self.open_targets(table, actor))

    def why_impossible(self, table: AnyTable, actor: AnyCreature) -> Refused | None:
        """Return the refusal for the first target. A move that lacks any target has none."""
        if self.targets is None:
            return self.refusal(table, actor)
        return self.refusal(table, actor, self.targets[0]) if self.targets else None


def key_of(label: str) -> str:
    """Return what stands for a move in an id, for which its label may be too long."""
    return f"{zlib.crc32(label.encode()):x}"


def scratch(table: AnyTable) -> AnyTable:
    """Copy a table to try rules on. No real die is rolled for it."""
    return table.copy(DiceSource(lambda sides: sides))
