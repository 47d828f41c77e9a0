"""Which monster a summoning or a change of shape comes to, and whether its user may choose that."""

from collections.abc import Sequence
from fractions import Fraction

from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.steps.beings import Become, Choice, Summon
from turnkeeper_rules.games.d20.reading.stat_list import STATS
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.games.d20.terms import SIZES
from turnkeeper_rules.refusal import Refused

from . import monsters, numbers

_MOST_FOR_ONE = 8
"""However weak they are, no more than this many take the place of one."""


def stats_of(name: str, edition: str, caster: Stats | None = None, slot: int = 0) -> Stats:
    """A conjured creature can have numbers in braces, which are those of its caster and spell."""
    text = content.load("conjured", edition).get(name)
    text = text and numbers.filled(text, numbers.of(caster or {}) | {"slot": slot})
    return STATS.of(edition).parse(text) if text else monsters.stats_of(name, edition)


def exists(name: str, edition: str) -> bool:
    return name in content.load("conjured", edition) or name in monsters.names(edition)


def chosen(choice: Choice, typed: str | None, edition: str) -> str:
    typed = typed or choice.name
    every = [*content.load("conjured", edition), *monsters.names(edition)]
    return monsters.find(typed, edition) or pick(typed, every, "monster")


def number(step: Summon, name: str, edition: str) -> int:
    """Return how many come. Where more come if weaker, each halving of the rating doubles them."""
    times, most, rating = 1, Fraction(step.choice.cr or 0), _rating(stats_of(name, edition))
    while step.choice.more_if_weaker and times < _MOST_FOR_ONE and 2 * times * rating <= most:
        times *= 2
    return step.count * times


def require_allowed(used: Named, targets: Sequence[D20Creature], edition: str) -> None:
    """Refuse a monster that an action does not offer."""
    for step in used.action.every_step:
        if isinstance(step, Summon) and not step.count:
            raise Refused(f"{used.name} needs a higher slot.")
        if isinstance(step, Summon | Become):
            name, choice = chosen(step.choice, used.action.choice, edition), step.choice
            is_listed = not used.action.choice or name in (choice.name, *choice.others)
            if not is_listed and not all(_fits(choice, name, t, edition) for t in targets):
                offer = f"{choice.name} or {choice.offer}" if choice.offer else choice.name
                raise Refused(f"{used.name} allows {offer}, and not {name}.")


def _fits(choice: Choice, name: str, target: D20Creature, edition: str) -> bool:
    if any(name in content.load("movement", edition)[way] for way in choice.cannot):
        return False
    if "{" in content.load("conjured", edition).get(name, ""):  # It has no rating to go by.
        return False
    stats = stats_of(name, edition)
    kind, sizes = stats.get("type"), list(SIZES)
    kinds = {kind, "creature", kind not in ("undead", "construct") and "living creature"}
    own = (target.sheet.true_form or target.sheet).stats
    is_too_big = choice.size and sizes.index(str(stats["size"])) > sizes.index(choice.size)
    most = Fraction(choice.cr) if choice.cr else _rating(own)
    return not kinds.isdisjoint(choice.types) and not is_too_big and _rating(stats) <= most


def _rating(stats: Stats) -> Fraction:
    """Return a challenge rating, or else a level, which is 1 if there is none."""
    return Fraction(stats.get("cr", stats.get("level", 1)))
