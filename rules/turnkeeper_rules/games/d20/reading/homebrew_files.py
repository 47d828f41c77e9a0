"""Finding a table's own entries in what was typed, pasted or uploaded."""

import re
from itertools import pairwise

from turnkeeper_rules.games.d20.compendium import homebrew
from turnkeeper_rules.games.d20.compendium.entries import Entry, key_of
from turnkeeper_rules.refusal import Refused

from . import printed_spells

_TITLE = re.compile(r"#+ +(.+)")


def one(name: str, text: str, first_line: int = 1) -> Entry:
    name = homebrew.name_of(name)
    if len(text) > homebrew.LONGEST or not printed_spells.is_printed(text):
        return homebrew.read(name, text, first_line)
    written = homebrew.write(printed_spells.read(name, text))
    try:
        return homebrew.read(name, written)
    except Refused as refusal:
        why = str(refusal).partition(": ")[2]
        raise Refused(f"I read {name} as “{written}”, which fails. {why}") from None


def every(text: str, most: int) -> list[Entry]:
    """Read a file. An entry starts at `# Name`, or at the name over a spell's level and school."""
    lines, starts, latest = text.splitlines(), dict[int, None](), None
    for at, line in enumerate(lines):
        if _TITLE.match(line):
            starts[at] = None
        elif latest is not None and printed_spells.HEADING.match(line.strip("*_ ")):
            starts[latest] = None
        latest = at if line.strip() else latest
    if not starts or any(map(str.strip, lines[: min(starts)])):
        raise Refused("Start the file, and each entry, with a line such as “# Frost Lance”.")
    if len(starts) > most:
        raise Refused(f"That file has {len(starts):,} entries, and a campaign holds {most}.")
    found: dict[str, Entry] = {}
    for start, end in pairwise((*starts, len(lines))):
        try:
            entry = one(lines[start].strip("#*_ "), "\n".join(lines[start + 1 : end]), start + 2)
            if found.setdefault(key_of(entry.name), entry) is not entry:
                raise Refused(f"{entry.name} is in the file twice.")
        except Refused as refusal:
            where = "" if str(refusal).startswith("Line ") else f"Line {start + 1}: "
            raise Refused(f"{where}{refusal}") from None
    return [*found.values()]
