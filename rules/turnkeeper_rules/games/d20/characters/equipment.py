"""What a character's items add to its derived stats."""

from collections.abc import Sequence

from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.compendium import numbers

from .classes import Changes
from .grants import Grants


def changes(items: Sequence[Item]) -> list[Changes]:
    """Return what the items in use grant, each like a feature's `stats`."""
    return []


def outfit(stats: Stats, grants: Grants, items: Sequence[Item]) -> Stats:
    """Return the AC, and any actions, of a character with these other stats."""
    plain = 10 + numbers.of(stats)["dex"]
    return {"ac": max(grants.number(name, plain) for name in ("unarmored_ac", "unshielded_ac"))}
