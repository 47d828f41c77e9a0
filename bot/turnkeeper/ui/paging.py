"""A long list, a page at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from turnkeeper.ui.transport.fitting import length, pages
from turnkeeper_rules.markup import Markup

from .reply import Button

_ROOM = 3500


class Page:
    """The page with this number, counted from 0, or the nearest if the list has since shrunk.

    With `wraps`, the first page follows the last.
    """

    def __init__(
        self, lines: Sequence[Markup], number: int, *, room: int = _ROOM, wraps: bool = False
    ) -> None:
        paged = pages(lines, room)
        self.count, self._wraps = len(paged), wraps
        self.number = number % self.count if wraps else max(0, min(number, self.count - 1))
        self.lines = paged[self.number]

    def buttons(self, action: str, arguments: Callable[[int], Sequence[object]]) -> list[Button]:
        """Return the buttons to other pages. `arguments` is called with each one's number."""
        previous, following = self.number - 1, self.number + 1
        if self._wraps and self.count > 1:
            label = f"Page {following % self.count + 1} of {self.count}"
            return [Button(label, action, arguments(following))]
        return [
            Button(label, action, arguments(to))
            for label, to in (("Previous", previous), ("Next", following))
            if 0 <= to < self.count
        ]


def enough_for(number: int, lines: Iterable[Markup]) -> Iterator[Markup]:
    """Yield lines until they are sure to run past a page, for a list that is slow to write."""
    left = (max(0, number) + 1) * _ROOM
    for line in lines:
        yield line
        if (left := left - min(length(line) + 1, _ROOM)) < 0:
            return
