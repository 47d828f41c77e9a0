"""The public `roll` function and its `Result`."""

from dataclasses import dataclass, field

from turnkeeper_rules.dice.parsing.reading import parse
from turnkeeper_rules.dice.parsing.variables import Names
from turnkeeper_rules.dice.rendering.line import breakdown_and_outcome, chat_line
from turnkeeper_rules.dice.tree import Comparison, Node, unwrapped
from turnkeeper_rules.markup import Markup

from .roller import Die, Roller, RollRecord

# Leaves room in a message of 2,000 characters to say who rolled.
_LONGEST_LINE = 1_900


@dataclass(slots=True)
class Result:
    """The result of one roll. `expression` is its canonical form, and `str()` its chat line."""

    total: int
    comment: str
    expression: str
    faces: tuple[int, ...]
    _node: Node = field(repr=False)
    _record: RollRecord = field(repr=False)
    _notes: tuple[str, ...] = field(repr=False)

    @property
    def passed(self) -> bool | None:
        """Whether a roll such as `1d20 vs 10` succeeded, or None if it is no comparison."""
        return bool(self.total) if isinstance(unwrapped(self._node), Comparison) else None

    @property
    def outcome(self) -> str:
        """The end of the chat line in plain text, such as `17` or `17: Success`."""
        return breakdown_and_outcome(self._node, self._record)[1].replace("**", "")

    @property
    def notes(self) -> tuple[str, ...]:
        return self._notes + self._record.notes[:1]

    def line(self, limit: int) -> Markup:
        """Return the chat line in at most `limit` characters, or the bare total if none fits."""
        breakdown, outcome = breakdown_and_outcome(self._node, self._record)
        if len(outcome) > limit:
            return Markup(self.total)
        notes = "; ".join(self.notes) if self._notes or self._record.notes else ""
        return chat_line(self.expression, breakdown, outcome, self.comment, notes, limit)

    def __str__(self) -> Markup:
        return self.line(_LONGEST_LINE)


def roll(text: str, die: Die, *, names: Names | None = None) -> list[Result]:
    """Make each roll in a text, where `die(sides)` gives a face from 1 to `sides`."""
    roller, results = Roller(die), []
    for each, expression in parse(text, names):
        notes = each.notes
        for _ in range(each.repeats):
            record = roller.roll(each.node)
            faces = tuple(record.faces)
            results.append(
                Result(record.total, each.comment, expression, faces, each.node, record, notes)
            )
            notes = ()  # Only the first repeat shows them.
    return results
