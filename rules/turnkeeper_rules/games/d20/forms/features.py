"""A form's features: those that the character's class and species have, and the others by name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.actions import does, library
from turnkeeper_rules.games.d20.characters import building, choosing, classes
from turnkeeper_rules.games.d20.characters.classes import Source
from turnkeeper_rules.games.d20.compendium import entries, known
from turnkeeper_rules.games.d20.compendium.entries import key_of
from turnkeeper_rules.games.d20.sheet import COUNTER

from . import headings
from .lineage import UNKNOWN, label
from .printed import FeatureRow
from .trial import Trial

BY_NAME_ONLY = "note: It is not in the SRD. The GM rules on it."

_MOST_ROWS, _MOST_KEPT = 400, 80
_SHOWS_USE = "self, gives using a feature until end of turn"
_COSTS = ("bonus action", "reaction", "no action")


def settle(trial: Trial) -> None:
    rows, allowed = trial.printed.features[:_MOST_ROWS], _allowed(trial)
    granted = choosing.names_in(trial.stats, "features")
    listed = dict.fromkeys(_named_by_species(trial), "")
    options = [o for h in choosing.sources(trial.given) for o in _options_of(h.source)]
    uses, passed = dict[str, str](), set[str]()
    for row in rows:
        held = [*listed, *granted]
        if name := _match(row, held, allowed, trial.edition) or _option(row, options):
            listed |= {} if name in granted else {name: ""}
            uses |= {name: row.uses} if row.uses else {}
        elif _is_no_feature(row, held, allowed, trial.edition) or key_of(row.name) in passed:
            passed.add(key_of(row.name))
        elif _is_subclass(trial, row):
            continue
        elif len(trial.homebrew) < _MOST_KEPT:
            _keep(trial, row, listed)
        elif (rest := f"the features after the first {_MOST_KEPT}") not in trial.printed.unread:
            trial.printed.unread.append(rest)
    trial.update({"features": known.joined(listed)} if listed else {})
    for name, limit in uses.items():
        _set_uses(trial, name, limit)
    _tell_open_choices(trial)


def _allowed(trial: Trial) -> list[str]:
    """List what a printed name can mean. Books reuse names for features that work otherwise."""
    sources = [held.source for held in choosing.sources(trial.given)]
    if not classes.origin("species", trial.given.get("species"), trial.edition):
        sources += classes.origins("species", trial.edition).values()
    sources += classes.origins("background", trial.edition).values()
    if not trial.has_class:
        sources += classes.every(trial.edition).values()
    if UNKNOWN in str(trial.given.get("subclass")):
        sources += [sub for cls, _ in building.levels_of(trial.given) for sub in cls.subclasses]
    return [name for name in _names_in(sources) if entries.find("feature", name, trial.edition)]


def _names_in(sources: Iterable[Source]) -> Iterator[str]:
    for source in sources:
        yield from (name for names in source.features.values() for name, _ in known.listed(names))
        for choice in source.choices:
            yield from choice.options if choice.picks == "features" else choice.feats


def _options_of(source: Source) -> list[str]:
    return [o for choice in source.choices if choice.picks == "features" for o in choice.options]


def _named_by_species(trial: Trial) -> list[str]:
    """Return the option that a species such as `Brass Dragonborn` picks."""
    words = label(trial.printed.species).lower().split()
    origin = classes.origin("species", trial.given.get("species"), trial.edition)
    options = _options_of(origin) if origin else []
    return [option for option in options if option.split()[0].lower() in words][:1]


def _match(row: FeatureRow, held: list[str], allowed: list[str], edition: str) -> str | None:
    bare = row.name.partition(" (")[0]
    if ending := headings.renamed(bare):
        return next((name for name in held if name.endswith(ending)), None)
    is_feat = row.section.lower() == "feats" and not row.under
    names = [name for name in (*held, *allowed) if not (is_feat and name in _of_species(edition))]
    for typed in dict.fromkeys((row.name, bare, bare.rpartition(": ")[2])):
        if (entry := entries.find("feature", typed, edition)) and entry.name in names:
            return entry.name
    # A heading such as Channel Divinity is the counter of the features under it.
    return next((name for name in held if _counter_of(name, bare, edition) and row.uses), None)


def _counter_of(feature: str, typed: str, edition: str) -> bool:
    entry = entries.find("feature", feature, edition)
    return entry is not None and key_of(typed) in map(key_of, entry.counters)


def _option(row: FeatureRow, options: list[str]) -> str | None:
    """Find an option whose printed name lacks its heading, as `Brass Dragon` or `Forest` does."""

    def words(text: str) -> set[str]:
        return {*map(singular, label(text).split())}

    own = words(row.name.rpartition("(")[2]) if row.under else set()
    fuller = [name for name in dict.fromkeys(options) if own and own < words(name)]
    if len(fuller) > 1:
        fuller = [name for name in fuller if words(name) & words(row.under)]
    return fuller[0] if len(fuller) == 1 else None


def _of_species(edition: str) -> list[str]:
    """List what a species grants. One that it lets a character choose may be a feat."""
    every = classes.origins("species", edition).values()
    return [*_names_in(replace(species, choices=()) for species in every)]


def _is_no_feature(row: FeatureRow, held: list[str], allowed: list[str], edition: str) -> bool:
    """Check for a heading, or for a detail of something that is already counted."""
    if any(headings.is_of(kind, row.name) for kind in ("subclass", "lists", "counted")):
        return True
    if any(_counter_of(name, row.name, edition) for name in held):
        return True
    if not row.under or headings.is_of("lists", row.under):
        return False
    parent = FeatureRow(row.under, section=row.section)
    is_detail = not row.section or _match(parent, held, allowed, edition) is not None
    return is_detail or headings.is_of("counted", row.under) or headings.is_of("whole", row.under)


def _is_subclass(trial: Trial, row: FeatureRow) -> bool:
    chosen = str(trial.given.get("subclass", "")).split(" / ")
    return headings.is_of("subclass", row.under) or label(row.name) in chosen


def _keep(trial: Trial, row: FeatureRow, listed: dict[str, str]) -> None:
    """List a feature by name. It takes another if the SRD has a different one of that name."""
    name = label(row.name)
    if any(entries.find(kind, name, trial.edition) for kind in entries.KINDS):
        name = label(f"Own {name}")
    name = next((other for other in listed if key_of(other) == key_of(name)), name)
    if not name or (name in listed and not row.uses):
        return
    listed[name] = f"{row.uses}, {known.HOMEBREW}".removeprefix(", ")
    cost = f"{row.time}, " if row.time in _COSTS else "" if row.time == "action" else "no action, "
    trial.homebrew[name] = f"does: {cost}{_SHOWS_USE}\n{BY_NAME_ONLY}" if row.uses else BY_NAME_ONLY


def _set_uses(trial: Trial, name: str, uses: str) -> None:
    """A feature's uses are those of its counter, or else its own."""
    own = library.of(trial.creature)
    actions = [action for action, source in own.sources.items() if source.entry.name == name]
    entry, limit = entries.every("feature", trial.edition)[name], does.read_limit(uses)
    counters = [counter for counter in entry.counters if counter in own.counters][:1]
    limited = counters or [action for action in actions if own.actions[action].limit][:1]
    if not limited or own.limits[limited[0]] == limit:
        return
    trial.differs(name, limit, own.limits[limited[0]])
    listed = dict(known.listed(trial.given.get("features"))) | {name: uses}
    trial.update(
        {f"{COUNTER} {counters[0]}": uses} if counters else {"features": known.joined(listed)}
    )


def _tell_open_choices(trial: Trial) -> None:
    choices = building.derive(trial.given).choices if trial.has_class else ()
    unfilled = [p.name for p in choices if p.choice.picks == "features" and not p.given]
    if unfilled:
        trial.printed.doubts.append(
            f"No option of the SRD's is printed for {listing(unfilled)}. /feature add takes one."
        )
