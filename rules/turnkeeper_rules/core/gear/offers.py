"""One line of a price list."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, MaxLen

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.state import Label

from . import money


@dataclass(frozen=True)
class Offer:
    name: Label
    price: Annotated[int, Interval(ge=0, le=money.MOST)]
    """In copper pieces."""
    count: Annotated[int, Interval(ge=1, le=limits.AMOUNT)] = 1
    """How many the price buys."""

    @property
    def label(self) -> str:
        return self.name if self.count == 1 else f"{self.name} ×{self.count:,}"

    # Both round in the shop's favour, so that no way of splitting a trade gains a coin.

    def cost(self, count: int) -> int:
        return -(-self.price * count // self.count)

    def resale(self, count: int) -> int:
        return self.price * count // (2 * self.count)


Offers = Annotated[tuple[Offer, ...], MaxLen(limits.OFFERS_IN_A_SHOP)]
