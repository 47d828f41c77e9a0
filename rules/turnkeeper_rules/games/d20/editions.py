"""Moving a sheet from one edition to another, if nothing on it would be lost."""

import re

from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from .characters import classes
from .compendium import entries, known
from .sheet import EDITION, NONE, edition_on

_NAMING = ("spells", "features", "without", "subclass", *classes.ORIGINS)


def changes(stats: Stats, edition: str) -> Stats:
    """Return the stats to set, or refuse if the edition lacks anything that these name."""
    found, lacking = {EDITION: edition or NONE}, []
    for stat in filter(stats.__contains__, _NAMING):
        found[stat] = text = str(stats[stat])
        for name, terms in known.listed(text.replace(" / ", ", ")):
            if known.HOMEBREW in terms or not (old := _find(stat, name, edition_on(stats))):
                continue
            alike = (_find(stat, called, edition) for called in (old.name, *old.also_called))
            if new := next(filter(None, alike), None):
                found[stat] = _respelled(found[stat], name, new.name)
            else:
                lacking.append(name)
    if lacking:
        raise Refused(f"The other lacks {listing(lacking)}.")
    return found


def _find(stat: str, name: str, edition: str) -> entries.Entry | classes.Source | None:
    if stat in classes.ORIGINS:
        return classes.origin(stat, name, edition)
    if stat == "subclass":
        every = (subclass for cls in classes.every(edition).values() for subclass in cls.subclasses)
        return next((subclass for subclass in every if subclass.is_called(name)), None)
    kinds = (kind for kind in entries.KINDS if stat in (f"{kind}s", "without"))
    return next(filter(None, (entries.find(kind, name, edition) for kind in kinds)), None)


def _respelled(names: str, old: str, new: str) -> str:
    return re.sub(rf"(?:^|(?<=[,/] )){re.escape(old)}(?=$|,| [(/])", new, names)
