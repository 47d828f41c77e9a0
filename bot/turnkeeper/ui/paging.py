"""A long list, a page at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from turnkeeper.ui.transport.fitting import length, pages
from turnkeeper_rules.markup import Markup

from .reply import Button

_ROOM = 3500


class Page:
    """The page with this number, counted from 0, or the nearest if the list has since shrunk.

    With `wraps`, the first page follows the last. Without it, lines well past this page go unread.
    """

    def __init__(
        self, lines: Iterable[Markup], number: int, *, room: int = _ROOM, wraps: bool = False
    ) -> None:
        paged = pages([*(lines if wraps else _filling(max(0, number) + 1, room, lines))], room)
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


def _filling(count: int, room: int, lines: Iterable[Markup]) -> Iterator[Markup]:
    """Yield lines until they are sure to take more than this many pages."""
    left = count * room
    for line in lines:
        yield line
        if (left := left - min(length(line) + 1, room)) < 0:
            return
