"""The monsters that every fifth-edition campaign has. Each is read when it is first used."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.reading.stat_list import STATS

from .entries import key_of


def names(edition: str) -> Collection[str]:
    return _texts(edition).keys()


def find(name: str, edition: str) -> str | None:
    """Return a monster's name as the compendium spells it."""
    return _by_key(edition).get(key_of(name))


@cache
def stats_of(name: str, edition: str) -> Stats:
    return STATS.of(edition).parse(_texts(edition)[name])


@dataclass(frozen=True, eq=False)
class Monsters(Mapping[str, Stats]):
    """Stats by name. Listing the names reads no entry."""

    edition: str

    def __getitem__(self, name: str) -> Stats:
        return stats_of(name, self.edition)

    def __iter__(self) -> Iterator[str]:
        return iter(names(self.edition))

    def __len__(self) -> int:
        return len(names(self.edition))


@cache
def _texts(edition: str) -> Mapping[str, str]:
    return dict(sorted(content.load("monsters", edition).items()))


@cache
def _by_key(edition: str) -> Mapping[str, str]:
    return {key_of(name): name for name in names(edition)}
