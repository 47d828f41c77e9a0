"""A price list from a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from turnkeeper.play.files.encoding import guess_remarks
from turnkeeper.play.files.tabular import spreadsheet
from turnkeeper.play.files.tabular.grid import Grid, Row, TooManyRows
from turnkeeper_rules.core.gear import counts, money, price_lists
from turnkeeper_rules.core.gear.offers import Offer
from turnkeeper_rules.core.gear.price_lists import AnyGear
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused

_NAME = re.compile(r"(?:item[ _]?)?name|items?|wares?|goods|gear|equipment|weapons?|product")
_PRICE = re.compile(
    rf"(?:(?:unit[ _]?)?(?:price|cost|value))?[ _(\[]*(?:in )?"
    rf"(?P<unit>{money.COIN}|gold|silver|copper|coins)?[)\]]?"
)
_BUNDLE = re.compile(r"bundle|per")
"""Not `quantity`, which is as likely to mean how many are in stock."""
_TOTAL = re.compile(r"(?:grand |sub)?(?:total|sum)s?:?")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9]{1,2}\b)")
_NO_PRICE = ("", "-", "–", "—")


@dataclass(frozen=True)
class _Columns:
    name: int = 0
    price: int = 1
    bundle: int | None = None
    unit: str = ""
    """What a bare price is in."""
    header: Row | None = None


def read(gear: AnyGear, data: bytes) -> tuple[list[Offer], list[str]]:
    """Return the offers of every sheet, and remarks on what was left out."""
    grids = spreadsheet.read(data)
    if grids and grids[0].separator:
        grids = [max(grids, key=_fit)]
    offers, remarks = list[Offer](), list[str]()
    for grid in grids:
        if columns := _columns(grid):
            remarks += _read_sheet(gear, grid, columns, offers)
        elif grid.rows:
            remarks.append(f"The sheet {quote(grid.sheet or '')} has no prices, and was left out.")
    if not offers:
        raise Refused("That file has no prices. Give it the columns Item and Price.")
    return offers, remarks


def _fit(grid: Grid) -> tuple[bool, int]:
    """Rank a way of splitting a text file."""
    return any(map(_header, grid.rows)), sum(map(_is_pair, grid.rows))


def _columns(grid: Grid) -> _Columns | None:
    """Find the header. A sheet of just names and prices needs none."""
    if found := next(filter(None, map(_header, grid.rows)), None):
        return found
    is_narrow = not any(any(row.cells[2:]) for row in grid.rows)
    return _Columns() if is_narrow and any(map(_is_pair, grid.rows)) else None


def _is_pair(row: Row) -> bool:
    return bool(row.cell(0) and re.fullmatch(money.PRICE, fold(row.cell(1))))


def _header(row: Row) -> _Columns | None:
    def places(pattern: re.Pattern[str]) -> list[int]:
        return [at for at, cell in enumerate(row.cells) if cell and pattern.fullmatch(fold(cell))]

    names, prices = places(_NAME), places(_PRICE)
    if not (names and prices and (title := _PRICE.fullmatch(fold(row.cell(prices[0]))))):
        return None
    if len(prices) > 1:
        titles = listing([quote(row.cell(at)) for at in prices])
        raise Refused(f"Row {row.number} has the prices {titles}. Keep one such column.")
    return _Columns(
        names[0], prices[0], next(iter(places(_BUNDLE)), None), title["unit"] or "", row
    )


def _read_sheet(gear: AnyGear, grid: Grid, columns: _Columns, offers: list[Offer]) -> list[str]:
    """Add a sheet's offers to those given, and return the remarks."""
    if grid.cut_short:
        raise TooManyRows
    grid.require_closed_quotes()
    unpriced, header = [], columns.header
    for row in grid.rows[grid.rows.index(header) + 1 if header else 0 :]:
        name = row.cell(columns.name)
        if repeated := _header(row):
            columns = repeated
        elif not name or _TOTAL.fullmatch(fold(name)):
            continue
        elif row.cell(columns.price) in _NO_PRICE:
            unpriced.append(quote(name))
        else:
            offers.append(_offer(gear, row, columns, grid.sheet))
    texts = (cell for row in grid.rows for cell in row.cells)
    return [*_left_out(columns, unpriced), *guess_remarks(grid.guess, texts)]


def _offer(gear: AnyGear, row: Row, columns: _Columns, sheet: str | None) -> Offer:
    price = _DECIMAL_COMMA.sub(".", row.cell(columns.price))
    bundle = "" if columns.bundle is None else row.cell(columns.bundle).removesuffix(".0")
    try:
        if columns.header and any(row.cells[len(columns.header.cells) :]):
            raise Refused("It has more cells than the header. Put quotes around any with a comma.")
        price = f"{price} {columns.unit}".strip() if price[-1].isdigit() else price
        count = counts.checked(bundle) if bundle else None
        return price_lists.offer(gear, row.cell(columns.name), price, count)
    except Refused as fault:
        where = f"row {row.number}" + (f" of {quote(sheet)}" if sheet else "")
        raise Refused(f"Nothing was changed, because of {where}. {fault}") from None


def _left_out(columns: _Columns, unpriced: Sequence[str]) -> Iterator[str]:
    titles = enumerate(columns.header.cells if columns.header else ())
    used = columns.name, columns.price, columns.bundle
    if unread := [quote(title) for at, title in titles if title and at not in used]:
        yield f"Not read: {listing(unread)}. A column “Per” can say how many a price buys."
    if unpriced:
        yield f"Left out for lack of a price: {listing(unpriced)}."
