"""Actions other than attacks that every game has: `/act`, `/check`, `/heal` and narration."""

from collections.abc import Callable, Iterable, Sequence
from typing import Self

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.values import Check, Heal
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, escape, md
from turnkeeper_rules.narration import formatted
from turnkeeper_rules.refusal import Refused

from . import conditions, turns


@event("acted")
class Acted(Event):
    who: CreatureRef
    what: str
    cost: int | None

    def describe(self, viewer: Viewer) -> Markup:
        cost = "" if self.cost is None else f" ({counted(self.cost, 'action')})"
        # It shares its line with the bot's own words, whose names and results are bold.
        return md("**{}**: {}{}", self.who, formatted(self.what, bold=False), cost)


@event("held_back")
class HeldBack(Event):
    """A creature could not take the action that its standing orders or its group were given."""

    who: CreatureRef
    reason: str
    secret: bool = False
    """The reason may tell of a part of the map that only the GM knows."""

    @classmethod
    def of(cls, table: AnyTable, creature: AnyCreature, refusal: Refused) -> Self:
        secret = table.map is not None and table.controller is Controller.GM
        return cls(table.ref(creature), str(refusal), secret)

    def describe(self, viewer: Viewer) -> Markup:
        if viewer.gm or (viewer.sees_stats(self.who) and not self.secret):
            return escape(self.reason)
        return md("**{}** holds back.", self.who)

    @property
    def is_for_gm(self) -> bool:
        return True


class NothingToHeal(Refused):
    """A healer would spend an action or a use on those who gain nothing by it."""

    @classmethod
    def of(cls, patients: Sequence[AnyCreature]) -> Self:
        names = [each.name for each in patients if not each.hidden]
        if not names:
            return cls("Nobody there needs healing.")
        return cls(f"{listing(names)} {'needs' if len(names) == 1 else 'need'} no healing.")


def one_by_one(
    table: AnyTable,
    group: Iterable[AnyCreature],
    rule: Callable[[AnyCreature], object],
    *,
    target: AnyCreature | None = None,
    lenient: bool = True,
) -> list[AnyCreature]:
    """Have each of a group act, until the target drops. Return who acted.

    If `lenient`, one who is refused is passed over, and the group is refused only if nobody acts.
    """
    before = target and table.current(target)
    acted: list[AnyCreature] = []
    refusals: list[Refused] = []
    for creature in group:
        if acted and before and conditions.has_dropped(table, before):
            break
        try:
            with table.attempt():
                rule(table.current(creature))
        except Refused as refusal:
            if not lenient:
                raise
            refusals.append(refusal)
            table.record(HeldBack.of(table, creature, refusal))
        else:
            acted.append(creature)
    if refusals and not acted:
        raise refusals[0]
    return acted


def narration(text: str) -> str:
    """Clean up narration, or refuse it if it is too long."""
    text = text.replace("\0", "").strip()
    if len(text) > limits.NARRATION_LENGTH:
        raise Refused(f"That is {len(text):,} characters. Keep it to {limits.NARRATION_LENGTH:,}.")
    return text


def act(table: AnyTable, creature: AnyCreature, what: str, cost: int | None = None) -> None:
    """Spend actions on something that the rules do not cover."""
    what = clean(what, "action", limits.NARRATION_LENGTH)
    turns.require_counted(table, creature, cost=cost)
    cost = 1 if cost is None else cost
    turns.spend(table, creature, cost)
    paid = turns.may_act(table, creature) and turns.counts_actions(table, creature)
    table.record(Acted(table.ref(creature), what, cost if paid else None))


def check(table: AnyTable, creature: AnyCreature, check: Check, *, free: bool = False) -> None:
    """Roll a check. It takes an action on one's own turn, unless it is `free`."""
    table.accept_options("check", skill=check.skill, **check.extras)
    if turns.is_up(table, creature) and not free:
        turns.spend(table, creature, 1, "check")
    table.rules.check(table, table.current(creature), check)


def heal_each(
    table: AnyTable, healer: AnyCreature | None, patients: Sequence[AnyCreature], healing: Heal
) -> None:
    """Heal each who gains by it, and refuse if nobody does."""
    unhurt = []
    for patient in patients:
        try:
            with table.attempt():
                heal(table, healer, patient, healing)
        except NothingToHeal:
            if len(patients) == 1:
                raise  # The game may have given a better reason.
            unhurt.append(patient)
    if unhurt and len(unhurt) == len(patients):
        raise NothingToHeal.of(unhurt)
    if healer and not all(each.hidden for each in unhurt):
        table.record(HeldBack(table.ref(healer), str(NothingToHeal.of(unhurt))))


def heal(table: AnyTable, healer: AnyCreature | None, target: AnyCreature, heal: Heal) -> None:
    """Heal a creature. The healer spends an action; `healer` is None when the GM heals."""
    if target.has(conditions.DEAD):
        who = "You" if table.controller is Controller.GM else "Only the GM"
        raise Refused(f"{target.name} is dead. {who} can lift that, with /condition remove.")
    if healer:
        turns.require_same_fight(table, healer, target)
        turns.spend(table, healer, 1, "heal")
    table.rules.heal(table, healer and table.current(healer), table.current(target), heal)
