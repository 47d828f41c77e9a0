"""What the rules' equipment costs."""

from functools import cache

from turnkeeper_rules.core.gear import money
from turnkeeper_rules.core.gear.offers import Offer

from . import catalog
from .catalog import Ware


@cache
def every(edition: str) -> tuple[Offer, ...]:
    return tuple(filter(None, map(of, catalog.every(edition).values())))


def of(ware: Ware | None) -> Offer | None:
    return Offer(ware.name, money.read(ware.price), ware.bundle) if ware and ware.price else None
