"""The modifiers of a condition: those of its name, and those that it was given."""

from collections.abc import Iterator
from functools import lru_cache

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.core.effects.modifiers import FLAG, Modifier
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.state import Condition, Effect
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.options import FIFTH, OLD_SCHOOL, edition_for
from turnkeeper_rules.games.d20.sheet import D20Creature

from .vocabulary import SENSE

_HELPLESS = {
    FIFTH: ("advantage against it", "critical hits if close"),
    OLD_SCHOOL: ("certain hits if melee",),
}


@lru_cache(maxsize=2048)
def modifiers_of(
    name: str, effect: Effect | None, style: str = "", edition: str = ""
) -> tuple[Modifier, ...]:
    """Without a style, this leaves out the rules that only one style has, and goes by `edition`."""
    edition = edition_for(style) if style else edition
    style = FIFTH if edition_for(style) else style
    texts = [*_by_name(name, style, edition), *(_written_out(effect, style) if effect else ())]
    lacks = content.load("conditions", edition).get(name, {}).get("lacks", ())
    return tuple(modifiers.read(text) for text in dict.fromkeys(texts) if text not in lacks)


def flags(bearer: D20Creature, held: Condition, flag: str) -> bool:
    return flag in flags_of(held, library.of(bearer).edition)


@by_identity
def flags_of(held: Condition, edition: str) -> frozenset[str]:
    """Return the flags that a condition sets whatever the facts."""
    found = modifiers_of(held.name, held.effect, "", edition)
    return frozenset(m.to for m in found if m.does == FLAG and not m.facts)


def is_flagged(creature: D20Creature, flag: str) -> bool:
    return flag in _flags_on(creature)


@by_identity
def _flags_on(creature: D20Creature) -> frozenset[str]:
    edition = library.of(creature).edition
    return frozenset().union(*[flags_of(held, edition) for held in borne_by(creature)])


def borne_by(creature: D20Creature) -> tuple[Condition, ...]:
    """Return a creature's conditions, with those that its passive actions give."""
    return *creature.conditions, *library.passives(creature)


def senses(watcher: D20Creature, feet: int | None) -> set[str]:
    """Return the special senses that reach so far. Without a distance, all do."""
    if watcher.has("deafened", "silenced") and is_flagged(watcher, "echolocates"):
        return set()
    edition = watcher.sheet.edition
    borne = (m for c in borne_by(watcher) for m in modifiers_of(c.name, c.effect, "", edition))
    found = (SENSE.fullmatch(modifier.to) for modifier in borne)
    return {sense[1] for sense in found if sense and int(sense[2]) >= (feet or 0)}


def sees(watcher: D20Creature, other: D20Creature, feet: int | None = None) -> bool:
    is_blind = _hampers(watcher, watcher, "no sight")
    if not is_blind and (not _hampers(watcher, other, "unseen") or is_flagged(other, "revealed")):
        return True
    if other.has("hiding"):
        return False
    special = senses(watcher, feet)
    sees_invisible = "truesight" in special or is_flagged(watcher, "sees invisible")
    return "blindsight" in special or (sees_invisible and not is_blind)


def _hampers(watcher: D20Creature, bearer: D20Creature, flag: str) -> bool:
    if not is_flagged(bearer, flag):
        return False
    names = {held.name for held in borne_by(bearer) if flags(bearer, held, flag)}
    return names != {"darkened"} or not is_flagged(watcher, "sees in darkness")


def _by_name(name: str, style: str, edition: str) -> Iterator[str]:
    entry = content.load("conditions", edition).get(name, {})
    for other in entry.get("like", ()):
        yield from _by_name(other, style, edition)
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
