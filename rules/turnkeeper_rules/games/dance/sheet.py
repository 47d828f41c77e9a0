"""A creature's scores, and the numbers that follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import Ge, Interval

from turnkeeper_rules.core.model.state import Creature, Item
from turnkeeper_rules.core.model.table import Table
from turnkeeper_rules.core.parsing.stats import Stat, StatList

ACTIONS = 3
WEAPON_DICE = {"d2": 2, "d3": 3, "d4": 4, "d6": 6}
HELPLESS = "helpless"

_LOWEST, _HIGHEST = -20, 100
_MOST_HP, _MOST_ARMOR = 9999, 6 + 2 * _HIGHEST
Score = Annotated[int, Interval(ge=_LOWEST, le=_HIGHEST)]
Feature = Annotated[int, Interval(ge=0, le=_HIGHEST)]

SCORES = {"kick_ass": "Kick Ass", "bad_ass": "Bad Ass", "smart_ass": "Smart Ass"}
FEATURES = {
    "martial_artist": "Martial Artist",
    "inept_combatant": "Inept Combatant",
    "tough": "Tough",
    "fragile": "Fragile",
}
OVERRIDES = {"max_hp": "fixed_max_hp", "armor": "fixed_armor"}
"""Each stat that the GM can set apart from Bad Ass, with its field of the sheet."""
STATS = StatList(
    (
        Stat("kick_ass", ("kick", "ka"), _LOWEST, _HIGHEST, required=True, suggested=3),
        Stat("bad_ass", ("bad", "ba"), _LOWEST, _HIGHEST, required=True, suggested=3),
        Stat("smart_ass", ("smart", "sa"), _LOWEST, _HIGHEST, required=True, suggested=3),
        *(Stat(feature, highest=_HIGHEST, implied=1, suggested=0) for feature in FEATURES),
        Stat("weapon", choices={die: die for die in (*WEAPON_DICE, "none")}),
        Stat("hp", ("hit_points",), highest=_MOST_HP),
        Stat("max_hp", ("maximum_hp", "hp_max"), 1, _MOST_HP, is_override=True),
        Stat("armor", ("armour",), 0, _MOST_ARMOR, is_override=True),
    )
)


@dataclass(frozen=True)
class Plan:
    words: int
    text: str | None = None


@dataclass(frozen=True)
class Fumble:
    """A natural 1 whose damage the GM may still move or waive."""

    number: int
    damage: Annotated[int, Ge(0)]
    hp_lost: Annotated[int, Ge(0)]
    demoralized: bool
    """True if the fumble's loss of HP demoralized the creature."""


@dataclass(frozen=True, kw_only=True)
class HpChange:
    """One change of HP or its maximum, kept so that HP can be worked out without a fumble."""

    before: Annotated[int, Ge(0)]
    amount: int = 0
    """Negative for damage, and not cut to what the creature had to lose or gain."""
    set_to: Annotated[int, Ge(0)] | None = None
    """The HP typed into an edit, which holds whatever came before."""
    old_max: Annotated[int, Ge(1)]
    new_max: Annotated[int, Ge(1)]
    emotional_damage: int = 0
    """Of the worst theme, at the time."""
    fumble: int | None = None
    """The number of the fumble that caused it."""


@dataclass(frozen=True, kw_only=True)
class Sheet:
    kick_ass: Score
    bad_ass: Score
    smart_ass: Score
    martial_artist: Feature = 0
    inept_combatant: Feature = 0
    tough: Feature = 0
    fragile: Feature = 0
    hp: Annotated[int, Ge(0)]
    uncapped_hp: Annotated[int, Ge(1)] | None = None
    """A wounded creature's HP before its maximum fell to them or below. It is not unhurt."""
    emotional_damage: Mapping[str, int] = field(default_factory=dict)
    """By theme."""
    secret_themes: tuple[str, ...] = ()
    """Those to which a foe with hidden stats has added."""
    plan: Plan | None = None
    fumbles: tuple[Fumble, ...] = ()
    fumbled: int = 0
    """The count of all its fumbles. It numbers them, so an old button cannot move a new fumble."""
    hp_changes: tuple[HpChange, ...] = ()
    """Those since the oldest of `fumbles`."""
    actions_lost: Annotated[int, Ge(0)] = 0
    """Those that it has missed at 0 HP, while a fumble that may be to blame is open."""
    actions_owed: Annotated[int, Ge(0)] = 0
    """Those that a fumble cost it before being waived, which its next turn has as well."""
    fixed_max_hp: Annotated[int, Interval(ge=1, le=_MOST_HP)] | None = None
    """The GM's number, in place of the one that follows from Bad Ass. So is `fixed_armor`."""
    fixed_armor: Annotated[int, Interval(ge=0, le=_MOST_ARMOR)] | None = None

    @property
    def combat_kick_ass(self) -> int:
        return self.kick_ass + self.martial_artist - self.inept_combatant

    @property
    def combat_bad_ass(self) -> int:
        return self.bad_ass + self.tough - self.fragile

    @property
    def reaction_bonus(self) -> int:
        return (self.combat_kick_ass + self.combat_bad_ass + self.smart_ass) // 3

    @property
    def max_hp(self) -> int:
        return self.fixed_max_hp or max(1, 12 + self.combat_bad_ass)

    @property
    def armor(self) -> int:
        return 6 + self.combat_bad_ass if self.fixed_armor is None else self.fixed_armor

    @property
    def worst_emotional_damage(self) -> int:
        return max(self.emotional_damage.values(), default=0)

    @property
    def emotional_armor(self) -> int:
        return 6 + self.smart_ass


DanceCreature = Creature[Sheet, Item]
DanceTable = Table[Sheet, Item]
