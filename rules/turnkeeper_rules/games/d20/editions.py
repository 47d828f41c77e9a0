"""Moving a sheet from one edition to another, if nothing on it would be lost."""

from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from .characters import classes
from .compendium import entries, known
from .sheet import EDITION, NONE, edition_on
from .stats import CLASS


def changes(stats: Stats, edition: str) -> Stats:
    """Return the stats to set, or refuse if the edition lacks anything that these name."""
    had, spelled = _named(stats, edition_on(stats)), _named(stats, edition)
    if lacking := sorted(name for _, name in had.keys() - spelled.keys()):
        raise Refused(f"The other lacks {listing(lacking)}.")
    found = {EDITION: edition or NONE}
    for (stat, name), new in spelled.items():
        if new != name:
            joint = " / " if stat == "subclass" else ", "
            parts = found.get(stat, str(stats[stat])).split(joint)
            renamed = (p.replace(name, new) if p.partition(" (")[0] == name else p for p in parts)
            found[stat] = joint.join(renamed)
    return found


def _named(stats: Stats, edition: str) -> dict[tuple[str, str], str]:
    """Return an edition's spelling of each name that it knows, by the stat and the name."""
    found = {}
    for kind in entries.KINDS:
        for stat in (f"{kind}s", "without"):
            for name, terms in known.listed(stats.get(stat)):
                if known.HOMEBREW not in terms and (entry := entries.find(kind, name, edition)):
                    found[stat, name] = entry.name
    levels = classes.levels_in(stats.get(CLASS), edition)
    sources = {stat: [*classes.origins(stat, edition).values()] for stat in classes.ORIGINS}
    sources["subclass"] = [subclass for cls, _ in levels for subclass in cls.subclasses]
    for stat in sources.keys() & stats.keys() if levels else ():
        for name in str(stats[stat]).split(" / "):
            if source := next((one for one in sources[stat] if one.is_called(name)), None):
                found[stat, name] = source.name
    return found
