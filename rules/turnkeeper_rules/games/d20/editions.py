"""Moving a sheet from one edition to another, if nothing on it would be lost."""

from turnkeeper_rules.core.parsing.stats import Stats

from .characters import choosing, classes
from .compendium import entries, known
from .compendium.entries import KINDS
from .sheet import EDITION, edition_on


def lacking(stats: Stats, edition: str) -> list[str]:
    """List what stats name that their own edition has, and another does not."""
    had, kept = _named(stats, edition_on(stats)), _named(stats, edition)
    return [name for stat, name in had if (stat, name) not in kept]


def moved(stats: Stats, edition: str) -> Stats:
    """Return stats in an edition's spelling, or as they are if it lacks any of what they name."""
    if edition == edition_on(stats) or lacking(stats, edition):
        return stats
    spelled, new = _named(stats, edition), {**stats, EDITION: edition}
    for stat in {"spells", "features", "without", *classes.ORIGINS} & stats.keys():
        listed = known.listed(stats[stat])
        if any(spelled.get((stat, name), name) != name for name, _ in listed):
            new[stat] = known.joined({spelled.get((stat, n), n): terms for n, terms in listed})
    return {stat: value for stat, value in new.items() if value != ""}


def _named(stats: Stats, edition: str) -> dict[tuple[str, str], str]:
    """Return an edition's spelling of each name that it knows, by the stat and the name."""
    found = {
        (stat, name): entries.find(kind, name, edition)
        for kind in KINDS
        for stat in (f"{kind}s", "without")
        for name in choosing.names_in(stats, stat)
        if entries.find(kind, name, edition)
    } | {
        (stat, str(stats[stat])): classes.origin(stat, stats[stat], edition)
        for stat in classes.ORIGINS
        if stat in stats
    }
    return {key: entry.name for key, entry in found.items() if entry}
