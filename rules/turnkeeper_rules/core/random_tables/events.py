"""The events of random tables."""

from dataclasses import dataclass

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.events import Event, Offer, Viewer, event
from turnkeeper_rules.core.wording import listing, shorten
from turnkeeper_rules.markup import Markup, lines, md

from .monsters import Group

_WORKING_LENGTH = 300


@dataclass(frozen=True)
class InnerRoll:
    """Dice that were rolled for a result: its own, or those of a `table` that it links."""

    dice: str
    total: int
    table: str | None = None

    def __str__(self) -> str:
        dice = f"{self.table} ({self.dice})" if self.table else self.dice
        return f"{dice} → {self.total}"


@event("random_table_rolled")
class RandomTableRolled(Event):
    id: str
    table: str
    dice: str
    total: int
    text: str
    private: bool
    inner: tuple[InnerRoll, ...] = ()
    missing: tuple[str, ...] = ()
    """The tables that the result links, but that do not exist."""
    monsters: tuple[Group, ...] = ()

    @property
    def hidden(self) -> bool:
        return self.private

    def describe(self, viewer: Viewer) -> Markup:
        secret = ", for the GM alone" if self.private else ""
        heading = md("🎲 **{}** ({} → {}){}", self.table, self.dice, self.total, secret)
        notes = (self._working(viewer), self._missing(viewer), self._fight())
        return lines((heading, md("> {}", self.text), *(md("-# {}", n) for n in notes if n)))

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("Start fight", "table_fight", (self.id,)),) if self._fits_a_fight else ()

    @property
    def _fits_a_fight(self) -> bool:
        return 0 < sum(each.count for each in self.monsters) <= limits.CREATURES_IN_A_FIGHT

    def _working(self, viewer: Viewer) -> str:
        # Even a public roll keeps the names of the GM's other tables to the GM.
        shown = (str(each) for each in self.inner if viewer.gm or not each.table)
        return shorten(" · ".join(shown), _WORKING_LENGTH)

    def _missing(self, viewer: Viewer) -> str | None:
        if not (self.missing and viewer.gm):
            return None
        return f"There is no table called {listing(self.missing, 'or')}."

    def _fight(self) -> str | None:
        if not self.monsters:
            return None
        if not self._fits_a_fight:
            return f"That is more than the {limits.CREATURES_IN_A_FIGHT} that a fight holds."
        every = [str(each) for each in self.monsters]
        return f"Start fight adds {listing(every, most=len(every))}."


@event("rolled_monsters_added")
class RolledMonstersAdded(Event):
    """Marks the step in which a roll's Start fight was pressed, so that it counts once."""

    roll: str

    def describe(self, viewer: Viewer) -> None:
        return None
