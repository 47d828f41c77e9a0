"""Random tables as text: typed on one line, pasted from a book, or written in markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from turnkeeper_rules.core.random_tables import limits
from turnkeeper_rules.core.random_tables.model import RandomTable
from turnkeeper_rules.refusal import Refused

from . import cells, drafts, headings, lines
from .drafts import Draft, Finished

_MOST_LINES = 10 * limits.ROWS
_MOST_SECTIONS = 5 * limits.TABLES_IN_A_CAMPAIGN
_LONGEST_LINE = 10 * limits.RESULT_LENGTH
_HEADING = re.compile(r"#{1,6} +(\S.*)")
_CAPTION = re.compile(r"Table: +(\S.*)")
_RULE = re.compile(r"(?=.*(?:---|===|___|\*\*\*|-:? ?\||\| ?:?-))[-=_*|:+ ]++")
_BAR = re.compile(r"(?<!\\)\|")
_FORMATTING = re.compile(
    r"(?<![\w*])(\*{1,3}|_{1,3})(?P<stressed>[^\s*_][^*_]*+)\1(?![\w*])"
    r"|(?<!\[)\[(?P<label>[^\[\]]++)\]\([^()\s]*+\)"
    r"|\\(?P<escaped>[*_|.#\[\]+-])"
    r"|<br ?/?>"
)


def parse(name: str, text: str) -> Finished:
    """Read the rows of one table."""
    written = _lines(text)
    if len(written) > 1 and (heading := _HEADING.fullmatch(written[0])):
        return drafts.finish(_section(heading[1], written[1:]), name)
    return drafts.finish(_section(None, written), name)


def read_document(text: str) -> list[Draft]:
    """Read a file that may have a table under each of several headings, with prose between."""
    sections = [(heading, body) for heading, body in _sections(_lines(text)) if body]
    if len(sections) > _MOST_SECTIONS:
        raise Refused(f"A file can have {_MOST_SECTIONS:,} headings. Send only the tables.")
    tables, prose = [], []
    for heading, body in sections:
        if len(body) > _MOST_LINES:
            raise limits.too_many_rows()
        if _has_bars(body) or lines.is_list(_spaced(body)):
            tables.append((heading, body))
        else:
            prose.append(heading or body[0])
    if not tables:  # Then its lines are bare rows.
        return [_section(*each) for each in sections]
    for_reference = [section for section in tables if _is_for_reference(*section)]
    if len(for_reference) == len(tables):
        for_reference = []  # Then the refusal says what is wrong with them.
    first, *others = (_section(*section) for section in tables if section not in for_reference)
    titles = [heading or body[0] for heading, body in for_reference]
    left_out = [
        *drafts.remark("Left out, as there is no table or list under it", prose),
        *drafts.remark("Left out, as its table names no dice and cannot be rolled", titles),
    ]
    return [replace(first, remarks=[*left_out, *first.remarks]), *others]


def write(random_table: RandomTable) -> str:
    """Write rows that `parse` reads back as they are."""
    rows = (f"{row.numbers}: {row.text}" for row in random_table.rows)
    return "\n".join([random_table.dice, *rows])


def unformatted(markdown: str) -> str:
    """Take out emphasis, the addresses of links, and escapes."""
    return _FORMATTING.sub(lambda m: m["stressed"] or m["label"] or m["escaped"] or " ", markdown)


def _is_for_reference(heading: str | None, body: Sequence[str]) -> bool:
    """Check for a markdown table that neither asks for a roll nor fits any dice."""
    if not _has_bars(body):
        return False
    header = next(line for line in body if "|" in line)
    names = [unformatted(cell).strip() for cell in _BAR.split(header)]
    if headings.dice_in(heading or "") or any(map(headings.is_of_numbers, names)):
        return False
    try:
        drafts.finish(_section(heading, body), "Table")
    except Refused:
        return True
    return False


def _lines(text: str) -> list[str]:
    found = [each.strip() for each in text.splitlines() if each.strip()]
    if any(len(each) > _LONGEST_LINE for each in found):
        raise Refused(f"A line can have {_LONGEST_LINE:,} characters. Put each row on its own.")
    return found


def _spaced(written: Sequence[str]) -> list[str]:
    return [" ".join(each.split()) for each in written if not _RULE.fullmatch(each)]


def _sections(written: Sequence[str]) -> Iterator[tuple[str | None, list[str]]]:
    heading, body = None, list[str]()
    for line in written:
        if (found := _HEADING.fullmatch(line)) and not headings.is_header(line):
            yield heading, body
            heading, body = found[1], []
        else:
            body.append(line)
    yield heading, body


def _section(heading: str | None, body: Sequence[str]) -> Draft:
    if len(body) == 1:
        draft = lines.read_one(" ".join(body[0].split()))
    elif _has_bars(body):
        draft = _markdown_table(body)
    elif body and all("\t" in each for each in body):  # As a spreadsheet copies its cells.
        draft = cells.read([each.split("\t") for each in body])
    else:
        draft = lines.read(_spaced(body))
    captions = filter(None, map(_CAPTION.fullmatch, body)) if _has_bars(body) else ()
    if (name := next((caption[1] for caption in captions), heading)) is None:
        return draft
    dice = draft.dice or headings.dice_in(name) or headings.dice_in(heading or "")
    return replace(draft, title=headings.title([name]) or name, dice=dice)


def _has_bars(body: Sequence[str]) -> bool:
    barred = [each for each in body if "|" in each]
    return sum(each.startswith("|") for each in barred) > 1 or any(map(_RULE.fullmatch, barred))


def _markdown_table(body: Sequence[str]) -> Draft:
    rows: list[Sequence[str]] = []
    above: list[str] = []
    below: list[str] = []
    header = None
    for line in body:
        row = [unformatted(each).strip() for each in _BAR.split(line.removeprefix("|"))]
        if _RULE.fullmatch(line):
            header = 0 if len(rows) == 1 else header
        elif "|" not in line:
            (below if rows else above).append(row[0])
        elif any(row):
            rows.append(row)
    table, titled = cells.read(rows, header), drafts.under(above, ())
    remarks = [*titled.remarks, *table.remarks, *drafts.remark("Left out", below)]
    title, dice = titled.title or table.title, table.dice or titled.dice
    return replace(table, title=title, dice=dice, remarks=remarks)
