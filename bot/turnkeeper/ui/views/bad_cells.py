"""The answer to a file with bad cells: all of them, and perhaps an offer of the good rows."""

import gzip
from dataclasses import replace

from discord import ButtonStyle

from turnkeeper.play.files import statblocks
from turnkeeper.play.files.statblocks import BadCells
from turnkeeper.ui.reply import Button, Card, File, Reply
from turnkeeper.ui.transport.payload import FILE_BYTES
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.markup import lines

GOOD_ROWS = "good-rows.csv"

_ALL_FAULTS = "bad-cells.txt"


def listed(bad: BadCells) -> Reply:
    """List the bad cells, in a file as well if the message has no room for them all."""
    if not bad.unshown:
        return Reply(f"{bad}\nMend the file, and send it again.", private=True)
    file = File(_ALL_FAULTS, "\n".join(bad.faults).encode("utf-8-sig"))
    if len(file.data) > FILE_BYTES // 2:
        file = File(f"{_ALL_FAULTS}.gz", gzip.compress(file.data, compresslevel=6))
    words = f"{bad} {file.name} has them all.\nMend the file, and send it again."
    return Reply(words, files=[file], private=True)


def with_offer(rules: AnyRuleset, bad: BadCells) -> Reply:
    """Add a button that imports the good rows. They are attached, so it outlives a restart."""
    reply, good = listed(bad), bad.good
    if not good.blocks:
        return reply
    entries = {block.name: block.stats for block in good.blocks}
    room = FILE_BYTES - sum(len(file.data) for file in reply.files)
    (count, data), *others = statblocks.write_in_parts(rules, entries, room)
    rows = ("first " if others else "") + counted(count, "good row")
    offer = f"Or import the {rows} now. {GOOD_ROWS} shows what you would get."
    return replace(
        reply,
        text=f"{reply.text} {offer}",
        cards=[Card("How the good rows were read", lines(good.remarks))] if good.remarks else [],
        rows=[[Button(f"Import the {rows}", "import_rows", (rules.key,), ButtonStyle.primary)]],
        files=[*reply.files, File(GOOD_ROWS, data)],
    )
