"""The bestiary as a list, a form and a spreadsheet."""

from dataclasses import replace

from turnkeeper.play.by_post import order_words
from turnkeeper.play.campaign import bestiary
from turnkeeper.play.engine import background
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import statblocks
from turnkeeper.play.files.statblocks import StatBlocks
from turnkeeper.ui import attachments
from turnkeeper.ui.paging import Page, enough_for
from turnkeeper.ui.reply import BLUE, Button, Card, File, Form, Reply
from turnkeeper.ui.transport.fitting import fit
from turnkeeper.ui.transport.payload import FILE_BYTES
from turnkeeper.ui.views import sheets
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import counted, shorten
from turnkeeper_rules.markup import Markup, lines, md, plain

_STATS_LENGTH = 600
_MONSTERS_NAMED, _NAMES_LENGTH = 10, 1000


async def page(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    own, every = await bestiary.own(context), await bestiary.entries(context)
    kept = await bestiary.all_orders(context)
    rows = (
        _line(context, name, stats, name not in own, kept.get(fold(name)))
        for name, stats in every.listed.items()
    )
    listed = Page([*enough_for(number, rows)], number)
    row = listed.buttons("bestiary", lambda to: (to,))
    footer = (
        f"{len(own):,} of your own, out of {bestiary.MOST_MONSTERS:,} · Players cannot see this."
    )
    shown = Card("Bestiary", lines(listed.lines), colour=BLUE, footer=footer)
    return Reply(cards=[shown], rows=[row], private=True, replaces=replaces)


async def form(context: PlayContext, name: str) -> Form:
    """Filled in from the entry of that name, if there is one."""
    known = await bestiary.entries(context)
    stats = known[found] if (found := known.spelled(name)) else None
    fields = sheets.name_field(clean(name)), sheets.stats_field(context, stats)
    return Form("Save to the bestiary", "save_monster", fields)


async def spreadsheet(context: PlayContext, number: int = 0) -> Reply:
    """A bestiary that is too large for one file comes in parts, which are counted from 0."""
    own = await bestiary.own(context)
    parts = await background.call(statblocks.write_in_parts, context.rules, own, FILE_BYTES)
    number = min(number, len(parts) - 1)
    part = f" part {number + 1} of {len(parts)}" if parts[1:] else ""
    name = attachments.file_name(f"{context.campaign.name} bestiary{part}", "csv")
    start = (
        f"Your bestiary{part and ','}{part}. Edit it"
        if own
        else "Your bestiary is empty, so this is a template. Add a row for each monster"
    )
    words = md("{} in any spreadsheet, then send it back with `/bestiary import`.", start)
    more = [Button("Next part", "bestiary_part", (number + 1,))] if parts[number + 1 :] else []
    return Reply(words, files=[File(name, parts[number][1])], rows=[more], private=True)


def with_notes(reply: Reply, rules: AnyRuleset, found: StatBlocks, may_attach: bool) -> Reply:
    """Add to an import's reply each feature whose figures are left to the GM."""
    every = ((block.name, rules.stats.left_to_gm(block.stats)) for block in found.blocks)
    left = {monster: notes for monster, notes in every if notes}
    if not left:
        return reply
    named = [md("**{}**: {}", monster, ", ".join(notes)) for monster, notes in left.items()]
    where = "The file has all of them." if may_attach else "/bestiary list names all of them."
    card = Card(
        f"Left to you, in {counted(len(left), 'monster')}",
        fit(lines(named[:_MONSTERS_NAMED]), _NAMES_LENGTH),
        colour=BLUE,
        footer="These have dice, a DC, a count or a limit that is not all automated. "
        f"You are shown the text when one is used. {where}",
    )
    whole = "\n\n".join(
        "\n".join([monster, *(f"  {name}: {text}" for name, text in notes.items())])
        for monster, notes in left.items()
    )
    if len(whole.encode()) > FILE_BYTES // 2:
        whole = plain(lines(named))
    files = [File("left to the GM.txt", whole.encode("utf-8-sig"))] if may_attach else []
    return replace(reply, cards=[*reply.cards, card], files=[*reply.files, *files])


def _line(
    context: PlayContext, name: str, stats: Stats, sample: bool, orders: Orders | None
) -> Markup:
    written = shorten(context.rules.stats.summary(stats), _STATS_LENGTH) or "no stats"
    ordered = f" · Orders, {order_words.describe(orders, context.table)}" if orders else ""
    return md("**{}**{} · {}{}", name, " (sample)" if sample else "", written, ordered)
