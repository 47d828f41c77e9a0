"""Random tables as a list, as pages of rows, as a form and as a file."""

from hashlib import sha256

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.random_tables import library
from turnkeeper.ui import attachments
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import BLUE, Button, Card, Field, File, Form, Reply
from turnkeeper.ui.transport.fitting import length
from turnkeeper.ui.views import sheets
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.random_tables import limits, nesting
from turnkeeper_rules.core.random_tables.model import RandomTable
from turnkeeper_rules.core.random_tables.reading import text
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, lines, md
from turnkeeper_rules.refusal import Refused

_PRIVATE = "Players cannot see this."
_FORM_LENGTH = 4000


async def overview(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    library.require_gm(context)
    own, every = await library.saved(context), await library.read(context)
    listed = Page([_line(each, key not in own) for key, each in every.items()], number)
    body = lines(listed.lines) or md("None yet. Make one with `/table save` or `/table import`.")
    footer = f"{len(own)} of your own, out of {limits.TABLES_IN_A_CAMPAIGN} · {_PRIVATE}"
    return Reply(
        cards=[Card("Random tables", body, colour=BLUE, footer=footer)],
        rows=[listed.buttons("tables", lambda to: (to,))],
        private=True,
        replaces=replaces,
    )


async def rows(
    context: PlayContext, name: str, number: int = 0, *, replaces: bool = False
) -> Reply:
    table = await library.find(context, name)
    missing = nesting.missing(await library.read(context), table)
    listed = Page([md("`{}` {}", row.numbers, row.text) for row in table.rows], number)
    key = _key(table.name)
    buttons = [
        Button("Roll", "table_roll", (key,)),
        *([Button("Edit", "table_edit", (key,))] if _fits_a_form(table) else []),
        Button("Download", "table_file", (key,)),
        *listed.buttons("table_rows", lambda to: (key, to)),
    ]
    footer = f"{_size(table)} · {_PRIVATE}"
    return Reply(
        f"⚠️ It links {listing(missing)}, which you have yet to save." if missing else "",
        cards=[Card(table.name, lines(listed.lines), colour=BLUE, footer=footer)],
        rows=[buttons],
        private=True,
        replaces=replaces,
    )


async def form(context: PlayContext, name: str) -> Form:
    """Filled in from the table of that name, if there is one."""
    library.require_gm(context)
    table = (await library.read(context)).get(fold(name))
    if table and not _fits_a_form(table):
        raise Refused(
            f"{table.name} is too long for a form. Press Download in /table show, edit the file, "
            "and send it to /table import."
        )
    hint = "One to a line, such as “1-3 2d4 Goblins”. The first line may name the dice."
    written = text.write(table) if table else ""
    field = Field("rows", "Rows", written, longest=_FORM_LENGTH, paragraphs=True, hint=hint)
    return Form("Save a random table", "save_table", (sheets.name_field(clean(name)), field))


async def file(context: PlayContext, name: str) -> Reply:
    table = await library.find(context, name)
    data = f"# {table.name}\n{text.write(table)}\n".encode()
    return Reply(
        md("Edit it in any text editor, then send it back with `/table import`."),
        files=[File(attachments.file_name(table.name, "txt"), data)],
        private=True,
    )


async def name_for(context: PlayContext, key: str) -> str:
    """Return the name of the table that a button is about."""
    for name in await library.names(context):
        if _key(name) == key:
            return name
    raise Refused("That table has been deleted. /table show lists the others.")


def _key(name: str) -> str:
    """Stand for a name in a button's id, where it may not fit. A sample has no record's id."""
    return sha256(fold(name).encode()).hexdigest()[:16]


def _fits_a_form(table: RandomTable) -> bool:
    return length(text.write(table)) <= _FORM_LENGTH


def _size(table: RandomTable) -> str:
    return f"{table.dice} · {counted(len(table.rows), 'row')}"


def _line(table: RandomTable, sample: bool) -> Markup:
    return md("**{}**{} · {}", table.name, " (sample)" if sample else "", _size(table))
