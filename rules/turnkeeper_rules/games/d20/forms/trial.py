"""A `Trial`: a sheet as it is put together from a form, apart from any campaign's creature."""

from dataclasses import dataclass, field, replace

from turnkeeper_rules.core.effects.modifiers import ADD
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.effects import bearing
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.gear import catalog
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet, edition_on

from .printed import Printed


@dataclass
class Trial:
    table: D20Table
    """A copy, which may be changed."""
    printed: Printed
    creature: D20Creature
    given: dict[str, int | str] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    homebrew: dict[str, str] = field(default_factory=dict)
    """The text of each spell and feature that is kept by name."""
    differences: list[str] = field(default_factory=list)
    """The printed figures that are not what the rules give."""

    @property
    def has_class(self) -> bool:
        return bool(building.levels_of(self.given))

    @property
    def edition(self) -> str:
        return edition_on(self.given)

    @property
    def kit(self) -> catalog.Kit:
        return catalog.carried(self.items, self.edition)

    @property
    def stats(self) -> Stats:
        return self.creature.sheet.stats

    def update(self, stats: Stats | None = None) -> None:
        """Give more stats, and work out the creature again."""
        self.given |= stats or {}
        given, most = dict(self.given), int(self.given.get("max_hp", 1))
        plain = {"ac": 10, **{name: value for name, value in given.items() if name != "max_hp"}}
        sheet = Sheet(hp=most, max_hp=most, stats=plain, homebrew=tuple(self.homebrew.items()))
        if self.has_class:
            sheet = building.rebuilt(sheet, given, self.items)
        made = replace(self.creature, sheet=sheet, items=tuple(self.items), conditions=())
        self.creature = self.table.put(made)

    def added(self, *subjects: str, kinds: tuple[str, ...] = (), to: Action | None = None) -> int:
        """Return what features and gear always add to a roll. A printed figure includes that."""
        now = Situation(self.table, self.creature, action=to)
        modifiers = (borne.modifier for borne in bearing.applying(now, *subjects, kinds=kinds))
        return sum(m.amount.flat for m in modifiers if m.does == ADD and not m.amount.dice)

    def differs(self, name: str, printed: object, derived: object) -> None:
        if self.has_class:
            self.differences.append(f"{name} {printed} (not {derived})")
