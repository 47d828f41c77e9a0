"""Splitting items evenly among the party."""

from collections.abc import Callable, Sequence
from itertools import filterfalse
from typing import Any

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.state import PARTY, AnyCreature, Item
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import listed, sort_key
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, join, md
from turnkeeper_rules.refusal import Refused

from . import pile, verbs
from .item_lists import ItemRequest
from .stacks import carried, gather
from .verbs import Requests


@event("shared_out")
class SharedOut(Event):
    giver: CreatureRef | None
    """None for the pile."""
    among: tuple[str, ...]
    share: tuple[str, ...]
    remainder: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        who = md("**{}** shares out", self.giver) if self.giver else "The pile is shared out"
        share, remainder = (listing(each, most=40) for each in (self.share, self.remainder))
        shared = md("💰 {} among {}: **{}** each.", who, listed(self.among), share)
        left = md("{} keeps the remainder: {}.", self.giver or "The pile", remainder)
        return join(" ", (shared, left if self.remainder else None))


def split(table: AnyTable, giver: AnyCreature, requests: Requests) -> None:
    """Split among those who are with the giver. The giver has a share, and keeps the remainder."""
    heads = [each for each in _people(table) if pile.are_together(table, each, giver)]
    for each in heads if table.in_combat(giver) else ():
        pile.require_touch(table, giver, each)
    verbs.pay(table, giver, "give")

    def hand_over(request: ItemRequest) -> list[Any]:
        return verbs.part_with(table, giver, [request])

    totals = _totals(table, carried(giver.items), requests, f"item on {giver.name}", len(heads))
    _share_out(table, totals, heads, hand_over, giver)


def split_pile(table: AnyTable, place: str, requests: Requests) -> None:
    """Split what lies at a place among those who are there. The remainder stays."""
    heads = [each for each in _people(table) if pile.place_of(table, each) == place]

    def hand_over(request: ItemRequest) -> list[Any]:
        item = table.rules.require_gear().choose(request.name, pile.lying(table, place), "item")
        table.pile, taken = gather(table.pile, item, request.count)
        return taken

    totals = _totals(table, pile.lying(table, place), requests, "item on the pile", len(heads))
    _share_out(table, totals, heads, hand_over)


def living(table: AnyTable) -> list[AnyCreature]:
    """Return those of the party who are alive, by name."""
    party = (c for c in table.creatures.values() if c.side == PARTY and not c.hidden)
    return sorted((c for c in party if not c.has(DEAD)), key=lambda each: sort_key(each.name))


def _people(table: AnyTable) -> list[AnyCreature]:
    return [*filterfalse(table.rules.require_gear().is_beast, living(table))]


def _totals(
    table: AnyTable, items: Sequence[Item], requests: Requests, what: str, heads: int
) -> dict[str, int]:
    """Return how many are meant of each item, by name. `torch` means one a head."""
    gear = table.rules.require_gear()
    if verbs.means_all(requests, items):
        items = [t for t in items if not t.equipped and not gear.is_body(t) and gear.is_loot(t)]
        requests = [*{singular(t.name): ItemRequest(t.name, every=True) for t in items}.values()]
    totals: dict[str, int] = {}
    for request in requests:
        item = gear.choose(request.name, items, what)
        there = sum(part.count for part in gather(items, item, request.count)[1])
        meant = there if request.count or request.means_several(item.name) else min(there, heads)
        totals[item.name] = totals.get(item.name, 0) + meant
    return totals


def _share_out(
    table: AnyTable,
    totals: dict[str, int],
    heads: Sequence[AnyCreature],
    hand_over: Callable[[ItemRequest], list[Any]],
    giver: AnyCreature | None = None,
) -> None:
    takers = [each for each in heads if giver is None or each.id != giver.id]
    if not takers:
        raise Refused("Nobody else of the party is here to have a share.")
    share = {name: total // len(heads) for name, total in totals.items() if total >= len(heads)}
    if not share:
        raise Refused(f"That is too few to split {len(heads)} ways. Name who gets it in “to”.")
    remainder = {name: total % len(heads) for name, total in totals.items() if total % len(heads)}
    who, names = table.ref(giver) if giver else None, tuple(each.name for each in heads)
    table.record(SharedOut(who, names, _labels(share), _labels(remainder)))
    for taker in takers:
        items = [item for each in share.items() for item in hand_over(ItemRequest(*each))]
        verbs.receive_all(table, table.current(taker), items)
    if giver:
        verbs.check_limits(table, giver)


def _labels(counts: dict[str, int]) -> tuple[str, ...]:
    return tuple(f"{name} ×{count:,}" for name, count in counts.items())
