"""Saying that a creature has a condition, whose name can be any word or words."""

from collections.abc import Sequence

from turnkeeper_rules.core.model.state import End, length_of
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md

_ADJECTIVES = frozenset(
    {
        *("asleep", "bleeding", "blessed", "blinded", "burning", "charmed", "concentrating"),
        *("cursed", "dazed", "dead", "deafened", "demoralized", "dodging", "down", "frightened"),
        *("grappled", "helpless", "incapacitated", "invisible", "paralysed", "paralyzed"),
        *("petrified", "poisoned", "prone", "raging", "restrained", "slowed", "soaked", "stable"),
        *("stunned", "surprised", "unconscious"),
        *("disengaged", "hasted", "helped", "hiding", "inspired", "marked", "shielded"),
    }
)
"""The names that can follow “is”. No ending tells: compare “burning” with “blessing”."""

_SPELLINGS = {
    "asleep": ("sleeping", "sleep", "slept"),
    "blinded": ("blind", "blindness"),
    "concentrating": ("concentration",),
    "deafened": ("deaf", "deafness"),
    "demoralized": ("demoralised",),
    "dodging": ("dodge",),
    "exhaustion": ("exhausted", "exhaustion 1"),
    "frightened": ("afraid", "scared", "feared"),
    "grappled": ("grapple",),
    "invisible": ("invisibility",),
    "paralyzed": ("paralysis", "paralyze", "paralyse"),
    "petrified": ("petrify", "petrification", "turned to stone"),
    "prone": ("knocked prone", "knocked down"),
    "restrained": ("restrain",),
    "stable": ("stabilized", "stabilised"),
    "stunned": ("stun",),
    "unconscious": ("knocked out", "out cold", "passed out", "ko"),
}
"""Not `poison`, which is as likely a GM's own condition that deals damage."""
USUAL_NAMES = {other: name for name, others in _SPELLINGS.items() for other in others}
"""For each everyday spelling of a condition, the name that the rules know."""

_UNTIL: dict[End, str] = {
    "giver starts": "until its giver's next turn",
    "giver ends": "until this turn ends",
    "giver next ends": "until its giver's next turn ends",
    "bearer starts": "until its next turn",
    "bearer ends": "until this turn ends",
    "bearer next ends": "until its next turn ends",
    "bearer leaves": "while it is there",
}


def having(names: Sequence[str]) -> str:
    """Word conditions to follow their bearer's name: `is prone and has the condition web`."""
    return listing([f"{_verb(name)} {name}" for name in names])


def gained(name: str) -> Markup:
    return md("{} **{}**", _verb(name), name)


def lasting(rounds: int | None, until: End | None = None) -> str:
    if until:
        return f" {_UNTIL[until]}"
    return f" for {length_of(rounds)}" if rounds else ""


def lost(name: str) -> str:
    return f"{'is no longer' if name in _ADJECTIVES else 'no longer has the condition'} {name}"


def kept(name: str) -> Markup:
    return md("{} **{}**", "stays" if name in _ADJECTIVES else "keeps the condition", name)


def _verb(name: str) -> str:
    if name == "surrendered":
        return "has"
    return "is" if name in _ADJECTIVES else "has the condition"
