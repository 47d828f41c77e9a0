"""The events of life in town, and their text. Any plain name in them is a party member's."""

from turnkeeper_rules.core.gear import money
from turnkeeper_rules.core.model.events import Event, Viewer, event
from turnkeeper_rules.core.parsing.names import listed
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, join, md


@event("dummies.wages")
class WagesDue(Event):
    """All the wages of one step."""

    coins: int = 0
    paid: tuple[str, ...] = ()
    unpaid: tuple[str, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        amount = money.worded(self.coins * money.GOLD, "coins")
        paid = md("💰 Wages: **{}** to {}.", amount, listed(self.paid)) if self.paid else None
        unpaid = md("⚠️ **Unpaid**, for want of coins: {}.", listed(self.unpaid))
        return join(" ", (paid, unpaid if self.unpaid else None))


@event("dummies.long_rest")
class RestedLong(Event):
    names: tuple[str, ...]
    days: int
    at_workshop: bool
    helpers: int
    renewed: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        heading = md(
            "🏕️ **{} {}** for {}{}.",
            counted(self.days, "day"),
            "at a workshop" if self.at_workshop else "of rest",
            listed(self.names),
            f", with {counted(self.helpers, 'retired character')} helping" if self.helpers else "",
        )
        renewed = md("As good as new: {}.", listing(self.renewed, most=20))
        return join(" ", (heading, renewed if self.renewed else None))
