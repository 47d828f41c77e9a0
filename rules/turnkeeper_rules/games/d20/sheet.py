"""A creature's sheet, and the numbers that follow from it."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import Interval, MaxLen

from turnkeeper_rules.core.model.state import Creature, Item, Label, Phrase
from turnkeeper_rules.core.model.table import Table
from turnkeeper_rules.core.parsing.stats import Stats

from .options import edition_for, is_old_school
from .terms import ABILITIES

ACTION, COUNTER, NOTE = "action", "counter", "note"
"""The kinds of stat that have a name of their own, as `action Bite` does."""
NONE = "none"
"""As the value of a stat, this removes it."""
EDITION = "edition"
"""The stat that says whose spells, features and gear a sheet has. For 2014 there is none."""
MOST_HP = 100_000
MOST_LATELY = 50

_OLD_SCHOOL_STEPS = (4, 6, 9, 13, 16, 18)
"""The scores at which the modifier rises by one, from -3."""

HitPoints = Annotated[int, Interval(ge=0, le=MOST_HP)]
DeathSaves = Annotated[int, Interval(ge=0, le=2)]


@dataclass(frozen=True, kw_only=True)
class Sheet:
    hp: HitPoints
    max_hp: HitPoints
    temp_hp: HitPoints = 0
    max_hp_change: Annotated[int, Interval(ge=-MOST_HP, le=MOST_HP)] = 0
    """The part of `max_hp` that is due to conditions."""
    stats: Stats
    """All the others, as they apply. A text is kept in the spelling that the bot writes."""
    given: Stats | None = None
    """What was typed or imported, if the rest of `stats` is derived from class levels."""
    used: Mapping[str, Annotated[int, Interval(ge=1, le=10_000)]] = field(default_factory=dict)
    """The uses that are gone, of each counter or limited action."""
    successes: DeathSaves = 0
    failures: DeathSaves = 0
    repeats: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    """The save that ends each condition that was stored with no `Cause` to hold one."""
    initiative: Annotated[int, Interval(ge=-100, le=100)] | None = None
    """A total rolled elsewhere, until the order takes it."""
    morale_held: Annotated[int, Interval(ge=0, le=2)] = 0
    """The checks of morale that it has passed in this fight."""
    is_resting: bool = False
    """It has had a short rest since its last fight, and may spend hit dice."""
    lately: Annotated[tuple[Phrase, ...], MaxLen(MOST_LATELY)] = ()
    """What has happened since its last turn ended, of what its features depend on."""
    default: Label | None = None
    """The action that its player chose for attacks that name none."""
    reactions: Mapping[Label, Label] = field(default_factory=dict)
    """When to use each triggered action, where that is not its default."""
    true_form: "Sheet | None" = None
    """Its own sheet, while it has another shape."""
    shares_hp: bool = False
    """That shape has no hit points apart from its own."""
    lends_hp: bool = False
    """Its temporary hit points are that shape's, and go with it."""
    homebrew: tuple[tuple[Label, str], ...] = ()
    """The name and the text of each of the campaign's own entries that it lists."""
    from_form: tuple[Annotated[str, MaxLen(100)], ...] = ()
    """The stats, entries and items that a PDF form gave, which the next one replaces."""

    @property
    def ac(self) -> int:
        return int(self.stats["ac"])

    @property
    def edition(self) -> str:
        return edition_on(self.stats)

    def number(self, stat: str) -> int | None:
        value = self.stats.get(stat)
        return value if isinstance(value, int) else None


D20Creature = Creature[Sheet, Item]
D20Table = Table[Sheet, Item]


def edition_on(stats: Stats) -> str:
    return edition_for(stats.get(EDITION))


def named(stats: Stats, kind: str) -> dict[str, str]:
    """Return the text of each action, counter or note, by its name."""
    start = f"{kind} "
    return {key[len(start) :]: str(text) for key, text in stats.items() if key.startswith(start)}


def modifier(table: D20Table, sheet: Sheet, ability: str) -> int:
    """Return an ability's modifier, which is 0 if the sheet has no such score."""
    score = sheet.number(ability) or 10
    return bisect_right(_OLD_SCHOOL_STEPS, score) - 3 if is_old_school(table) else (score - 10) // 2


def bonus(table: D20Table, sheet: Sheet, stat: str, ability: str) -> int:
    """Return the bonus that a stat such as `dex save` gives, or else an ability's modifier."""
    given = sheet.number(stat)
    return modifier(table, sheet, ability) if given is None else given


def value_of(table: D20Table, sheet: Sheet, name: str) -> int:
    """Return what a name in a formula stands for."""
    return modifier(table, sheet, name) if name in ABILITIES else sheet.number(name) or 0
