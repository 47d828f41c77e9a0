"""The GM's list of what is stocked, the form that changes one place, and the Attack buttons."""

from discord import ButtonStyle

from turnkeeper.play.campaign import bestiary
from turnkeeper.play.dungeon import stocking
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.reply import Button, Card, Field, Form, Menu, Reply
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.dungeon import preparing, residents, stocked
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.events import GM
from turnkeeper_rules.core.model.stock import Stock
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing, shorten
from turnkeeper_rules.markup import Markup, escape, lines, md

from . import cards

_ON_A_PAGE = 10
_LINE_LENGTH = 280


async def page(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    context.require_gm("see what is stocked")
    table, battle_map = context.table, positions.require_map(context.table)
    last = max(0, len(battle_map.stock) - 1) // _ON_A_PAGE
    number = max(0, min(number, last))
    shown = battle_map.stock[number * _ON_A_PAGE :][:_ON_A_PAGE]
    entries = await bestiary.entries(context)
    known = set(map(fold, (*entries, *entries.former)))
    body = lines(_line(context, stock, known) for stock in shown)
    picture = cards.view(context, GM, whole=True)
    card = Card("Stock", body or md("Nothing is stocked. Use `/map stock`."), map=picture)
    places = {str(stocked.block_of(s)): shorten(preparing.describe(table, s), 90) for s in shown}
    turns = (("Previous", number - 1), ("Next", number + 1))
    buttons = [Button(label, "rooms", (to,)) for label, to in turns if 0 <= to <= last]
    if any(all(note.text not in s.text for s in battle_map.stock) for note in battle_map.notes):
        buttons.append(Button("Use the notes as texts", "stock_notes"))
    menu = [Menu("Change or remove", "room", places)] if places else []
    return Reply(cards=[card], rows=[menu, buttons], private=True, replaces=replaces)


def place(context: PlayContext, at: str) -> Reply:
    words, key = preparing.describe(context.table, stocking.find(context, at)), (_key(at),)
    buttons = (
        Button("Change", "room_form", key),
        Button("Remove", "room_remove", key, ButtonStyle.danger),
    )
    return Reply(escape(words), rows=[buttons], private=True)


def form(context: PlayContext, at: str) -> Form:
    stock = stocking.find(context, at)
    words = preparing.in_words(stock)
    fields = (
        Field(
            "text", "Text", stock.text, longest=limits.NOTES_LENGTH, paragraphs=True, required=False
        ),
        Field("monsters", "Monsters", words.monsters or "", required=False),
        Field("loot", "Loot", stock.loot, longest=limits.LOOT_LENGTH, required=False),
        Field("damage", "A trap's damage", words.damage or "", required=False),
        Field("save", "Its save", words.save or "", required=False),
    )
    return Form(f"Stock at {stocked.block_of(stock)}", "room_change", fields, (_key(at),))


def attacks(context: PlayContext) -> list[Button]:
    """Return a button for each of the first places whose monsters are in sight, and in no fight."""
    table = context.table
    firsts = {table.board.residents[m.id].place: m for m in reversed(residents.in_view(table))}
    shown = [*firsts.values()][:2]
    return [Button(shorten(f"Attack {m.name}", 80), "disturb", (m.id,)) for m in shown]


def _key(at: str) -> str:
    """A control's arguments hold no colon."""
    return at.replace(":", "-")


def _line(context: PlayContext, stock: Stock, known: set[str]) -> Markup:
    gone = [band.name for band in stock.monsters if fold(band.name) not in known]
    warning = f"⚠️ The bestiary no longer has {listing(gone, 'or', most=2)}. " if gone else ""
    return md("• {}", shorten(warning + preparing.describe(context.table, stock), _LINE_LENGTH))
