"""A deed that waits for answers. These are stored as they are, so a new field needs a default."""

from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from turnkeeper_rules.core.interface.values import Question

from .maps import EMPTY_BOARD, BattleMap, Board
from .options import Options
from .state import Creature, Fight, ItemT, SheetT

DeedT = TypeVar("DeedT")

Part = Literal["options", "fight", "pile", "map", "board"]


@dataclass(frozen=True, kw_only=True)
class Changes(Generic[SheetT, ItemT]):
    """What turns one table into another."""

    creatures: tuple[Creature[SheetT, ItemT], ...] = ()
    gone: tuple[str, ...] = ()
    replaced: tuple[Part, ...] = ()
    """Which of the fields below count."""
    options: Options = field(default_factory=dict)
    fight: Fight | None = None
    pile: tuple[ItemT, ...] = ()
    map: BattleMap | None = None
    board: Board = EMPTY_BOARD


@dataclass(frozen=True, kw_only=True)
class Moment(Generic[SheetT, ItemT]):
    """The questions that were asked together."""

    questions: tuple[Question, ...]
    answers: tuple[str | None, ...]
    """One for each question, or None while it is open."""
    meanwhile: Changes[SheetT, ItemT] | None = None
    """What others did to the table while play waited here, once it has gone on."""


@dataclass(frozen=True, kw_only=True)
class Pause(Generic[SheetT, ItemT, DeedT]):
    """All that it takes to play a deed again, up to its open questions."""

    id: str = ""
    """Given by whoever stores it."""
    deed: DeedT
    controller: Literal["player", "gm", "orders"]
    before: Changes[SheetT, ItemT]
    """From an empty table to the one on which the deed began."""
    faces: tuple[int, ...] = ()
    moments: tuple[Moment[SheetT, ItemT], ...]
    """Play waits at the last."""

    @property
    def open(self) -> dict[int, Question]:
        """The questions that have no answer yet, by their position in the last moment."""
        last = self.moments[-1]
        return {at: last.questions[at] for at, given in enumerate(last.answers) if given is None}


AnyPause = Pause[Any, Any, Any]


class Unanswered(Exception):
    """Stops a deed at questions that have no answer. It is no refusal: what has happened stands."""

    def __init__(self, questions: tuple[Question, ...]) -> None:
        self.questions = questions
