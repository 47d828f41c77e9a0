"""The modifiers of a condition: those of its name, and those that it was given."""

from collections.abc import Iterator
from functools import lru_cache

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.core.effects.modifiers import FLAG, Modifier
from turnkeeper_rules.core.model.state import Condition, Effect
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.sheet import D20Creature

_HELPLESS = {
    "5e": ("advantage against it", "critical hits if close"),
    "osr": ("certain hits if melee",),
}


@lru_cache(maxsize=2048)
def modifiers_of(name: str, effect: Effect | None, style: str = "") -> tuple[Modifier, ...]:
    """Without a style, this leaves out the rules that only one style has."""
    texts = [*_by_name(name, style), *(_written_out(effect, style) if effect else ())]
    return tuple(map(modifiers.read, dict.fromkeys(texts)))


def flags(condition: Condition, flag: str) -> bool:
    return Modifier(FLAG, flag) in modifiers_of(condition.name, condition.effect)


def is_flagged(creature: D20Creature, flag: str) -> bool:
    return any(flags(condition, flag) for condition in creature.conditions)


def sees(watcher: D20Creature, other: D20Creature) -> bool:
    return not is_flagged(watcher, "no sight") and not is_flagged(other, "unseen")


def _by_name(name: str, style: str) -> Iterator[str]:
    entry = content.CONDITIONS.get(name, {})
    for other in entry.get("like", ()):
        yield from _by_name(other, style)
    yield from (*entry.get("rules", ()), *entry.get(style, ()))


def _written_out(effect: Effect, style: str) -> Iterator[str]:
    """Yield an effect's modifiers, and as modifiers too, the fields that every game has."""
    flat = (
        ("attacks", effect.attacks),
        ("checks", effect.checks),
        ("saves", effect.checks),
        ("AC", effect.defence),
    )
    yield from (f"{points:+} {to}" for to, points in flat if points)
    yield from _HELPLESS.get(style, ()) if effect.helpless else ()
    yield from effect.modifiers
