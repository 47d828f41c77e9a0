"""How a game reads a character from the fields of a PDF form."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.stats import Stats


class FormField(NamedTuple):
    name: str
    value: str
    """For a box, this is empty unless it is ticked."""
    page: int
    x: float
    """Of its left edge, in points."""
    y: float
    """Of its middle, in points from the foot of the page."""


class FilledForm(Protocol):
    @property
    def name(self) -> str:
        """The character's."""


FormT = TypeVar("FormT", bound=FilledForm)


class FormReader(ABC, Generic[FormT]):
    wanted: str
    """Sentences that say which file to send."""
    blank: Stats
    """Those of a new character that a form is about to be applied to."""

    @abstractmethod
    def read(self, fields: Sequence[FormField]) -> FormT:
        """Read a form, or refuse."""

    @abstractmethod
    def apply(
        self, table: AnyTable, creature: AnyCreature, form: FormT, *, is_new: bool
    ) -> Sequence[str]:
        """Make a sheet say what a form does. Return lines on what was read and what was not."""

    @abstractmethod
    def refuse_stand_in(self, data: bytes) -> None:
        """Refuse a file that people send in place of the form, such as a link to it."""
