"""Filling a character's choices: first with the names that were given, and then with defaults."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.compendium import entries, known, numbers
from turnkeeper_rules.games.d20.sheet import edition_on
from turnkeeper_rules.games.d20.stats import DEFAULTS
from turnkeeper_rules.games.d20.terms import SKILLS

from . import classes, slots
from .classes import Choice, Class, Count, Picks, Source

STAT_OF: Mapping[Picks, str] = {
    "features": "features",
    "scores": "improved",
    "skills": "proficient",
    "expertise": "expertise",
    "spells": "spells",
}
"""Where a sheet lists its answers."""
SCORES_PER_FEAT = 2


class Held(NamedTuple):
    """A class, subclass, species or background, at a character's level in it."""

    source: Source
    level: int
    of_class: Class | None = None
    is_later: bool = False

    @property
    def casts(self) -> str:
        return self.source.casts or (self.of_class.casts if self.of_class else "")

    def reached(self, by_level: Mapping[str, str]) -> dict[str, str]:
        lists = (names for level, names in by_level.items() if int(level) <= self.level)
        return {name: terms for names in lists for name, terms in known.listed(names)}

    def number(self, count: Count, figures: numbers.Numbers) -> int:
        if isinstance(count, str):
            text = numbers.filled(count, figures)
            return max(1, int(text)) if text else 0
        return count if isinstance(count, int) else count[self.level - 1]


class Picked(NamedTuple):
    held: Held
    choice: Choice
    room: int
    options: Sequence[str]
    given: Sequence[str]
    defaults: Sequence[str]

    @property
    def name(self) -> str:
        return f"{self.held.source.name}: {self.choice.name}"

    @property
    def names(self) -> list[str]:
        return [*self.given, *self.defaults]


def names_in(stats: Stats, stat: str) -> list[str]:
    return [name for name, _ in known.listed(stats.get(stat))]


def subclasses(given: Stats) -> dict[str, Source]:
    """Return the subclass of each class that has one by now. An unknown one grants nothing."""
    levels = classes.levels_on(given)
    typed = [name for name in str(given.get("subclass", "")).split(" / ") if name]
    known_ones = [sub for cls, _ in levels for sub in cls.subclasses]
    others = (Source(name=n) for n in typed if not any(sub.is_called(n) for sub in known_ones))
    found = {}
    for cls, level in levels:
        if level >= cls.subclass_level:
            named = (sub for sub in cls.subclasses if any(map(sub.is_called, typed)))
            found[cls.key] = next(named, None) or next(others, cls.subclasses[0])
    return found


def with_background(given: Stats) -> Stats:
    """Add any background that suits the first class, unless one is named or none is wanted."""
    edition, wanted = edition_on(given), DEFAULTS not in names_in(given, "without")
    first = {cls.key for cls, _ in classes.levels_on(given)[:1] if wanted}
    suited = (b.name for b in classes.origins("background", edition).values() if first & {*b.suits})
    return {"background": name, **given} if (name := next(suited, None)) else given


def sources(given: Stats) -> list[Held]:
    levels, chosen, edition = classes.levels_on(given), subclasses(given), edition_on(given)
    origins = (classes.origin(s, given[s], edition) for s in classes.ORIGINS if s in given)
    held = [Held(origin, sum(level for _, level in levels)) for origin in origins if origin]
    for place, (cls, level) in enumerate(levels):
        own = filter(None, (cls, chosen.get(cls.key)))
        held += [Held(source, level, cls, is_later=place > 0) for source in own]
    return held


class Chooser:
    """Fills one kind of choice at a time, since each kind depends on those before it."""

    def __init__(self, given: Stats) -> None:
        self.held, self.picked = sources(given), list[Picked]()
        self.declined = names_in(given, "without")
        self._given, self.edition = given, edition_on(given)
        self.features = {
            name: terms
            for held in self.held
            for name, terms in held.reached(held.source.features).items()
        } | dict(known.listed(given.get("features")))

    def pick_features(self, figures: numbers.Numbers) -> None:
        granted = {name for held in self.held for name in held.reached(held.source.features)}
        for picked in self._fill("features", figures, granted):
            self.features |= dict.fromkeys(picked.defaults, "")

    def raise_scores(
        self, scores: Mapping[str, int], order: Sequence[str], figures: numbers.Numbers
    ) -> dict[str, int]:
        """Each pick is one point. By default it goes to the most useful score that has room."""
        raised, left = dict(scores), names_in(self._given, "improved")
        feats = names_in(self._given, "features")
        for held, choice, room in self._open("scores", figures):
            taken = [feat for feat in feats if feat in choice.feats][: room // SCORES_PER_FEAT]
            feats = [feat for feat in feats if feat not in taken]
            options = [name for name in order if name in (choice.options or order)]
            typed = [name for name in options if name in self._given and not choice.most]
            given, defaults = list[str](), list[str]()
            for _ in range(points := room - SCORES_PER_FEAT * len(taken)):
                so_far = Counter((*given, *defaults))
                free = [
                    name
                    for name in options
                    if raised[name] < choice.highest and so_far[name] < (choice.most or room)
                ]
                if name := next((name for name in left if name in free or name in typed), None):
                    left.remove(name)
                    given.append(name)
                elif name := next(iter(free), None):
                    defaults.append(name)
                if name:
                    raised[name] += 1
            self.picked.append(Picked(held, choice, points, options, given, defaults))
        return raised

    def pick_skills(
        self, picks: Picks, granted: Collection[str], among: Sequence[str], figures: numbers.Numbers
    ) -> list[str]:
        defaults = [name for p in self._fill(picks, figures, granted, among) for name in p.defaults]
        return [*dict.fromkeys((*names_in(self._given, STAT_OF[picks]), *granted, *defaults))]

    def pick_spells(self, granted: Collection[str], figures: numbers.Numbers) -> list[Picked]:
        return list(self._fill("spells", figures, granted))

    def _open(self, picks: Picks, figures: numbers.Numbers) -> Iterator[tuple[Held, Choice, int]]:
        for held in (*self.held, *self._features_with_choices(figures["level"])):
            for choice in held.source.choices:
                if choice.picks == picks and choice.only_with in ("", *self.features):
                    later = choice.later if held.is_later else None
                    if room := held.number(choice.count if later is None else later, figures):
                        yield held, choice, room

    def _features_with_choices(self, level: int) -> Iterator[Held]:
        for name in self.features:
            entry = entries.find("feature", name, self.edition)
            if entry and entry.choices and name not in self.declined:
                yield Held(Source.of(name, {"choices": entry.choices}), level)

    def _fill(
        self,
        picks: Picks,
        figures: numbers.Numbers,
        granted: Collection[str],
        among: Sequence[str] = tuple(SKILLS),
    ) -> Iterator[Picked]:
        typed, taken = names_in(self._given, STAT_OF[picks]), set(granted)
        for held, choice, room in self._open(picks, figures):
            options = [name for name in self._options(held, choice, among) if name not in taken]
            if not options:
                continue
            given = [name for name in typed if name in options][:room]
            spare = (name for name in options if name not in typed and name not in self.declined)
            defaults = [] if DEFAULTS in self.declined else [*spare][: room - len(given)]
            taken |= {*given, *defaults}
            self.picked.append(Picked(held, choice, room, options, given, defaults))
            yield self.picked[-1]

    def _options(self, held: Held, choice: Choice, skills: Sequence[str]) -> list[str]:
        def is_met(need: int | str) -> bool:
            return need <= held.level if isinstance(need, int) else need in self.features

        if choice.picks == "spells":
            names = _spells(held, choice, self.edition)
        elif choice.picks == "features":
            names = [name for name in choice.options if entries.find("feature", name, self.edition)]
        elif choice.picks == "expertise" or not choice.options:
            names = [name for name in dict.fromkeys((*choice.options, *skills)) if name in skills]
        else:
            names = [*choice.options]
        return [name for name in names if all(map(is_met, choice.needs.get(name, ())))]


def _spells(held: Held, choice: Choice, edition: str) -> list[str]:
    best = slots.highest(((held.of_class, held.level),)) if held.of_class else 0
    lowest, highest = (*(choice.levels or [1]), best)[:2]
    spells = entries.every("spell", edition)
    lists = set(choice.lists)
    listed = (name for name, s in spells.items() if "any" in lists or lists & set(s.classes))
    names = dict.fromkeys((*choice.options, *listed))
    return [name for name in names if lowest <= (spells[name].level or 0) <= highest]
