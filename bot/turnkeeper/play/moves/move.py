"""A `Move`, and finding out whether it would work by trying it on a copy of the table."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Fixable, Refused


@dataclass(frozen=True)
class Prompt:
    """A text that a move needs, which a form asks for."""

    label: str
    default: str = ""
    longest: int = limits.NARRATION_LENGTH
    required: bool = True
    sample: str = "anything"
    """What a trial gives it, if it has no default."""


class Verdict(Enum):
    """What comes of trying a move."""

    WORKS = auto()
    GOES_OVER = auto()
    """It works, but is more than a turn allows."""
    NEEDS_LEAVE = auto()
    """It is refused unless a command insists, whoever its target is."""
    REFUSED = auto()

    @property
    def is_possible(self) -> bool:
        return self in (Verdict.WORKS, Verdict.GOES_OVER)


@dataclass(frozen=True)
class Move:
    """One thing that a creature might do. It is offered only while its rule would not refuse."""

    label: str
    rule: Callable[..., object]
    """Takes the table and the creature, then a target if it has `targets`, then any text."""
    _: KW_ONLY
    caption: str | None = None
    """What its button says, if that is not its label. This can change, as no id holds it."""
    targets: Sequence[AnyCreature] | None = None
    most_targets: int | None = None
    """With this, its rule takes a list of up to so many in place of one target."""
    target_label: str = "Target"
    prompt: Prompt | None = None
    prominent: bool = False
    """It is often the next thing to do, so a player's gets a button under the tracker."""
    minor: bool = False
    """Everyone has it and few use it, so it is listed in a menu."""
    between_turns: bool = False
    """It is made after another's turn."""
    confirms: bool = False
    """It opens its form even when there is nothing to choose."""
    helps: bool = False
    """Its targets are allies in need, so one who is out of reach is never passed over unsaid."""
    decided_before_dice: bool = False
    """Its cost and any refusal come before its first die, so a trial can stop there."""
    area: Attack | None = None
    """The attack that it is, if that has an area. It is aimed and confirmed on a panel."""
    spares_allies: bool = False
    """Its area does nothing to the allies in it."""
    under: str | None = None
    """The label of the move whose menu lists it. It is listed nowhere else."""
    asks: str | None = None
    """The question of a menu that it opens, of the moves that are `under` it."""

    @property
    def key(self) -> str:
        return key_of(self.label)

    @property
    def shown(self) -> str:
        return self.caption or self.label

    def apply(
        self, table: AnyTable, actor: AnyCreature, targets: Sequence[AnyCreature], text: str
    ) -> None:
        current = [table.current(target) for target in targets]
        given = [current] if self.most_targets else current
        self.rule(table, table.current(actor), *given, *([text] if self.prompt else []))

    def refusal(
        self, table: AnyTable, actor: AnyCreature, target: AnyCreature | None = None
    ) -> Refused | None:
        """Return why the move would be refused, if it would. The table is left as it is."""
        try:
            self._try(table, actor, target)
        except Refused as refusal:
            return refusal
        return None

    def verdict(
        self, table: AnyTable, actor: AnyCreature, among: Iterable[AnyCreature] | None = None
    ) -> Verdict:
        """Judge the move by the first of its targets, or of some of them, that is open to it."""
        for target in [None] if self.targets is None else self.targets if among is None else among:
            try:
                events = self._try(table, actor, target).events
            except Fixable:
                return Verdict.NEEDS_LEAVE
            except Refused:
                continue
            return Verdict.GOES_OVER if any(event.goes_over for event in events) else Verdict.WORKS
        return Verdict.REFUSED

    def open_targets(self, table: AnyTable, actor: AnyCreature) -> Iterator[AnyCreature]:
        plain = scratch(table)  # It is quicker to copy for each trial.
        return (each for each in self.targets or () if not self.refusal(plain, actor, each))

    def why_impossible(self, table: AnyTable, actor: AnyCreature) -> Refused | None:
        """Return the refusal for the first target. A move that lacks any target has none."""
        if self.targets is None:
            return self.refusal(table, actor)
        return self.refusal(table, actor, self.targets[0]) if self.targets else None

    def _try(self, table: AnyTable, actor: AnyCreature, target: AnyCreature | None) -> AnyTable:
        text = (self.prompt.default or self.prompt.sample) if self.prompt else ""
        trial = table.copy(DiceSource(_stop)) if self.decided_before_dice else scratch(table)
        with suppress(_FirstDie):
            self.apply(trial, actor, [target] if target else [], text)
        return trial


class _FirstDie(Exception):
    """A trial has gone far enough."""


def _stop(sides: int) -> int:
    raise _FirstDie


def key_of(label: str) -> str:
    """Return what stands for a move in an id, for which its label may be too long."""
    return f"{zlib.crc32(label.encode()):x}"


def scratch(table: AnyTable) -> AnyTable:
    """Copy a table to try rules on. No real die is rolled for it."""
    return table.copy(DiceSource(lambda sides: sides))
