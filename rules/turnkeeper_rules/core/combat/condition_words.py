"""Saying that a creature has a condition, whose name can be any word or words."""

from collections.abc import Sequence

from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md

_ADJECTIVES = frozenset(
    {
        *("asleep", "bleeding", "blessed", "blinded", "burning", "charmed", "concentrating"),
        *("cursed", "dazed", "dead", "deafened", "demoralized", "dodging", "down", "frightened"),
        *("grappled", "helpless", "incapacitated", "invisible", "paralysed", "paralyzed"),
        *("petrified", "poisoned", "prone", "raging", "restrained", "slowed", "soaked", "stable"),
        *("stunned", "surprised", "unconscious"),
    }
)
"""The names that can follow “is”. No ending tells: compare “burning” with “blessing”."""


def having(names: Sequence[str]) -> str:
    """Word conditions to follow their bearer's name: `is prone and has the condition web`."""
    return listing([f"{_verb(name)} {name}" for name in names])


def gained(name: str) -> Markup:
    return md("{} **{}**", _verb(name), name)


def lost(name: str) -> str:
    return f"{'is no longer' if name in _ADJECTIVES else 'no longer has the condition'} {name}"


def kept(name: str) -> Markup:
    return md("{} **{}**", "stays" if name in _ADJECTIVES else "keeps the condition", name)


def _verb(name: str) -> str:
    if name == "surrendered":
        return "has"
    return "is" if name in _ADJECTIVES else "has the condition"
