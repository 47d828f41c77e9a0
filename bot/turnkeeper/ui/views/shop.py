"""The shop's price list."""

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.shop import shopping
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import BLUE, Card, Reply
from turnkeeper_rules.core.gear import purse, trade
from turnkeeper_rules.markup import lines, md

_FOOTER = "/item buy takes a list. /item sell gives half for gear, and treasure's full worth."


async def prices(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    table = context.table
    offers = trade.on_sale(table, await shopping.listed(context))
    rows = [md("{}: **{}**", offer.label, purse.worded(table, offer.price)) for offer in offers]
    page = Page(rows, number, room=1500)
    return Reply(
        cards=[Card("The shop", lines(page.lines), colour=BLUE, footer=_FOOTER)],
        rows=[page.buttons("shop", lambda to: (to,))],
        private=True,
        replaces=replaces,
    )
