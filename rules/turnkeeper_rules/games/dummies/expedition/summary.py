"""Summaries: of the nights of a journey, and of how a party stands."""

from collections.abc import Callable, Iterator, Sequence

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.events import Event
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.parsing.names import sort_key
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.games.dummies.combat.events import Loaded, MoraleChecked
from turnkeeper_rules.games.dummies.company import is_of_the_party
from turnkeeper_rules.games.dummies.gear import food, light
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.games.dummies.time.events import Aged, Maintained, length_of
from turnkeeper_rules.games.dummies.town import safety
from turnkeeper_rules.markup import Markup, join, lines, md

from . import captives, places
from .events import Upkeep


def of_nights(events: Sequence[Event]) -> list[Event]:
    """Replace each night's maintenance and Wear with one event, and keep the rest once.

    Of a creature's Morale checks, only the last is kept.
    """
    histories = [(e.who, fate) for e in events if isinstance(e, Aged) for fate in e.fates]
    maintained = sum(len(each.maintained) for each in events if isinstance(each, Maintained))
    broken = [f"{who}'s {fate.item}" for who, fate in histories if not fate.rolls[-1].passed]
    worn = {f"{who}'s {fate.item}": fate.after for who, fate in histories if fate.rolls[-1].passed}
    upkeep = Upkeep(
        maintained,
        sum(len(fate.rolls) for _, fate in histories),
        tuple(f"{item} (Wear {wear})" for item, wear in worn.items() if item not in broken),
        tuple(broken),
    )
    last_checks = {each.who.id: each for each in events if isinstance(each, MoraleChecked)}
    kept = (each for each in events if not isinstance(each, Aged | Maintained | Loaded))
    others = (e for e in kept if not isinstance(e, MoraleChecked) or e is last_checks[e.who.id])
    return [*dict.fromkeys(others), *([upkeep] if maintained or histories else [])]


def of_party(table: DummiesTable, in_sight: Callable[[DummiesCreature], bool]) -> Iterator[Markup]:
    """Yield an entry for each place where some of the party are, and for any captives."""
    everyone = filter(in_sight, filter(is_of_the_party, table.everyone))
    there = places.apart(sorted(everyone, key=lambda each: sort_key(each.name)))
    for place, group in there.items():
        who = listing([each.name for each in group], most=6) if len(there) > 1 else None
        safe = " (safe)" if all(safety.is_safe(table, each) for each in group) else ""
        where = join(" · ", (md("📍 **{}**{}", place, safe), who, _bound_for(group)))
        yield lines((where, join(" · ", (_food(group), _light(group)))))
    dead = (c for c in table.creatures.values() if c.side == PARTY and c.has(DEAD) and not c.hidden)
    for place, lying in places.apart(filter(in_sight, dead)).items():
        if list(there) != [place]:
            yield md("Lying dead at {}: {}", place, listing(sorted(c.name for c in lying)))
    for place, held in places.apart(filter(in_sight, captives.held(table))).items():
        yield md("⛓️ Captives at {}: {}", place, listing([c.name for c in held], most=20))


def _bound_for(group: Sequence[DummiesCreature]) -> str | None:
    journey = next(filter(None, (each.sheet.journey for each in group)), None)
    if journey is None:
        return None
    return f"{counted(journey.days - journey.done, 'day')} to {journey.to or 'go'}"


def _food(group: Sequence[DummiesCreature]) -> Markup:
    rations = counted(food.rations(group), "ration")
    return md("🍞 Food for **{}** ({})", counted(food.days(group), "day"), rations)


def _light(group: Sequence[DummiesCreature]) -> Markup:
    burning = light.burning(group)
    total = length_of(burning + light.spare(group)) or "0 hours"
    return md("🔥 Light for **{}**{}", total, f" ({length_of(burning)} lit)" if burning else "")
