"""A fair queue: first come, first served within a lane, and the lanes take turns."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lanes(Generic[T]):
    """An item that has been taken blocks its lane until it is released or held back."""

    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._lanes: dict[Hashable, deque[T]] = {}
        self._ready: deque[Hashable] = deque()

    def put(self, lane: Hashable, item: T) -> None:
        items = self._lanes.setdefault(lane, deque())
        items.append(item)
        if len(items) == 1:
            self._make_ready(lane)

    def take(self) -> T | None:
        """Return the first item of the lane that has waited longest."""
        return self._lanes[self._ready.popleft()][0] if self._ready else None

    def first(self, lane: Hashable) -> T | None:
        return items[0] if (items := self._lanes.get(lane)) else None

    def release(self, lane: Hashable, item: T) -> None:
        """Remove an item that was taken, unless that has been done already."""
        if self.first(lane) is not item:
            return
        items = self._lanes[lane]
        items.popleft()
        if items:
            self._make_ready(lane)
        else:
            del self._lanes[lane]

    def put_back(self, lane: Hashable, item: T) -> None:
        """Make an item that was released the first of its lane, which must have none taken."""
        if lane not in self._lanes:
            self._lanes[lane] = deque()
            self._make_ready(lane)
        self._lanes[lane].appendleft(item)

    def hold_back(self, lane: Hashable, until: asyncio.Future[Any]) -> None:
        """Have the item that was taken from a lane wait, and then be taken again."""
        until.add_done_callback(lambda _: self._make_ready(lane))

    def _make_ready(self, lane: Hashable) -> None:
        self._ready.append(lane)
        self._on_ready()
