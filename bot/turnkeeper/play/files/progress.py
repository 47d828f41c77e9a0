"""How far the reading of a file has come. One thread counts, and another may look."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Progress:
    words: str = "Opening the file…"

    def through(self, verb: str, items: Sequence[T]) -> Iterator[T]:
        for number, item in enumerate(items, 1):
            self.words = f"{verb} {number:,} of {len(items):,}…"
            yield item
