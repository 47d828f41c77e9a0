"""The monsters that every fifth-edition campaign has. Each is read when it is first used."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache

from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.reading.stat_list import STATS

from .entries import key_of


def names() -> Collection[str]:
    return _texts().keys()


def find(name: str) -> str | None:
    """Return a monster's name as the compendium spells it."""
    return _by_key().get(key_of(name))


@cache
def stats_of(name: str) -> Stats:
    return STATS.parse(_texts()[name])


class Monsters(Mapping[str, Stats]):
    """Stats by name. Listing the names reads no entry."""

    def __getitem__(self, name: str) -> Stats:
        return stats_of(name)

    def __iter__(self) -> Iterator[str]:
        return iter(names())

    def __len__(self) -> int:
        return len(names())


@cache
def _texts() -> Mapping[str, str]:
    return dict(sorted(content.folder("monsters").items()))


@cache
def _by_key() -> Mapping[str, str]:
    return {key_of(name): name for name in names()}
