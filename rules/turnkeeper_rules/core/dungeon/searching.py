"""Searching for traps and secret doors, and disarming a trap that has been found."""

from collections.abc import Sequence
from typing import Literal

from turnkeeper_rules.core.combat import actions, turns
from turnkeeper_rules.core.map import doors, fog, positions
from turnkeeper_rules.core.map.events import MapEvent
from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.model.maps import TURN_SECONDS
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.stock import Stock, Used
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import locks, pacing, stocked


@event("searched")
class Searched(Event):
    searchers: tuple[CreatureRef, ...]
    found: bool

    def describe(self, viewer: Viewer) -> Markup:
        names = listing([who.name for who in self.searchers])
        verb = "searches" if len(self.searchers) == 1 else "search"
        outcome = "" if self.found else " Nothing is found."
        return md("🔎 **{}** {} for ten minutes.{}", names, verb, outcome)


@event("secret_door_found")
class SecretDoorFound(MapEvent):
    door: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("🚪 There is a secret door at **{}**.", self.door)


@event("trap_examined")
class TrapExamined(MapEvent):
    at: str
    outcome: Literal["found", "still armed", "disarmed"]

    def describe(self, viewer: Viewer) -> Markup:
        if self.outcome == "found":
            return md("🪤 There is a trap at **{}**.", self.at)
        return md("🪤 The trap at {} is **{}**.", self.at, self.outcome)

    def offers(self) -> tuple[Offer, ...]:
        if self.outcome == "disarmed":
            return ()
        return (Offer(f"Disarm {self.at}", "disarm", tuple(self.at.split(":"))),)


def search(table: AnyTable, group: Sequence[AnyCreature]) -> None:
    """Have each of a group look around for ten minutes. No roll is shown."""
    found: list[Event] = []
    searchers = actions.one_by_one(table, group, lambda who: found.extend(_search(table, who)))
    table.record(Searched(tuple(map(table.ref, searchers)), bool(found)))
    table.events += dict.fromkeys(found)
    pacing.spend(table, searchers, TURN_SECONDS)


def _search(table: AnyTable, searcher: AnyCreature) -> list[Event]:
    turns.spend_on_map(table, searcher, 0, "search")
    near = locks.nearby(table, searcher) & fog.in_sight(table)

    def notices(difficulty: int | None) -> bool:
        return table.rules.try_task(table.copy(table.dice), searcher, "search", difficulty)

    # It is rolled even if nothing is there, since /undo tells whether a step rolled dice.
    notices_the_usual = notices(None)

    def finds(difficulty: int | None) -> bool:
        return notices_the_usual if difficulty is None else notices(difficulty)

    found: list[Event] = []
    for stock in stocked.live_traps(table):
        block, is_known = stocked.block_of(stock), Used.TRAP_FOUND in stocked.used(table, stock)
        if stock.trap and near[block.slices].any() and (is_known or finds(stock.trap.find)):
            stocked.use(table, stock, Used.TRAP_FOUND)
            found.append(TrapExamined(str(block), "found"))
    terrain = positions.require_map(table).terrain
    for door in doors.listed(terrain):
        if doors.is_secret(terrain, door) and any(near[at.y, at.x] for at in door.squares):
            catch = doors.catch_of(table, door)
            if finds(catch.difficulty if catch else None):
                doors.uncover(table, door)
                found.append(SecretDoorFound(str(door)))
    return found


def found_trap(table: AnyTable, at: str) -> Stock:
    for stock in stocked.found_traps(table):
        if str(stocked.block_of(stock)) == at:
            return stock
    raise Refused(f"The party knows of no armed trap at {at}.")


def is_near(table: AnyTable, creature: AnyCreature, stock: Stock) -> bool:
    return bool(locks.nearby(table, creature)[stocked.block_of(stock).slices].any())


def disarm(table: AnyTable, creature: AnyCreature, stock: Stock) -> None:
    """Work on a found trap for ten minutes. A failure costs only the time."""
    pacing.require_exploring(table, "Disarming a trap")
    turns.spend_on_map(table, creature, 0, "disarm")
    at = str(stocked.block_of(stock))
    if not is_near(table, creature, stock):
        raise Refused(f"{creature.name} is too far from the trap at {at}. Use /move first.")
    if table.rules.try_task(table, creature, "disarm", stock.trap.disarm if stock.trap else None):
        stocked.use(table, stock, Used.TRAP)
        table.record(TrapExamined(at, "disarmed"))
    else:
        table.record(TrapExamined(at, "still armed"))
    pacing.spend(table, [creature], TURN_SECONDS)
