"""Use cases: saving, importing and deleting random tables."""

from collections.abc import Iterator, Sequence

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.queries import shelves
from turnkeeper.store.records import SavedTable
from turnkeeper_rules.core.model.options import RandomTableName
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.random_tables import limits, nesting
from turnkeeper_rules.core.random_tables.model import Library
from turnkeeper_rules.core.random_tables.reading import text
from turnkeeper_rules.core.random_tables.reading.drafts import Finished
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.refusal import Refused

from . import library


async def save(context: PlayContext, name: str, rows: str) -> None:
    library.require_gm(context)
    await save_all(context, [text.parse(name, rows)])


async def save_all(context: PlayContext, found: Sequence[Finished]) -> None:
    """Add tables, or replace those of the same names, in one step."""
    library.require_gm(context)
    before = await shelves.take(context.records, SavedTable, (fold(f.table.name) for f in found))
    for each in found:
        if old := before.get(fold(each.table.name)):
            context.records.update(old, random_table=each.table)
        else:
            context.records.add(SavedTable(random_table=each.table))
    own = [each.random_table for each in (await library.saved(context)).values()]
    limits.check_campaign(len(own), sum(len(each.rows) for each in own))
    known = await library.read(context)
    # The new tables go first, so that a loop is told from the row that has just closed it.
    nesting.check(known, [*(each.table for each in found), *known.values()])
    for each in found:
        for line in _summary(each, known, replaced=fold(each.table.name) in before):
            context.announce(line, gm_only=True)


async def delete(context: PlayContext, name: str) -> None:
    name = (await library.find(context, name)).name
    taken = await shelves.take(context.records, SavedTable, [fold(name)])
    if (record := taken.get(fold(name))) is None:
        raise Refused(f"{name} is a sample, and stays. /table save replaces it with yours.")
    context.records.delete(record)
    context.announce(f"🎲 Deleted the table {name}. /undo brings it back.", gm_only=True)
    known = await library.read(context)
    if fold(name) in known:
        context.announce("The sample of that name takes its place.", gm_only=True)
        return
    if users := [each.name for each in known.values() if fold(name) in nesting.linked(each)]:
        context.announce(f"⚠️ It is still linked from {listing(users)}.", gm_only=True)
    for option in context.rules.options:
        if isinstance(option, RandomTableName) and fold(context.table.option(option)) == fold(name):
            context.announce(f"⚠️ The option {option.name} still names it.", gm_only=True)


def _summary(saved: Finished, known: Library, *, replaced: bool) -> Iterator[str]:
    table, verb = saved.table, "Replaced" if replaced else "Saved"
    yield f"🎲 {verb} {table.name}: {counted(len(table.rows), 'row')}, rolled with {table.dice}."
    if len(table.rows) > 1:  # A header that was taken for a row shows here.
        yield f"It runs from {table.rows[0].quoted} to {table.rows[-1].quoted}."
    yield from saved.remarks
    if missing := nesting.missing(known, table):
        yield f"⚠️ It links {listing(missing)}, which you have yet to save."
