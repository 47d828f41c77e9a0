"""The random tables in an uploaded file, whichever kind of file it is."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import PurePath

from turnkeeper.play.files import json_files, validation
from turnkeeper.play.files.encoding import (
    MIB,
    check_size,
    decoded,
    guess_remarks,
    unfenced,
    unpacked,
)
from turnkeeper_rules.core import limits as name_limits
from turnkeeper_rules.core.random_tables import limits
from turnkeeper_rules.core.random_tables.reading import drafts, text
from turnkeeper_rules.core.random_tables.reading.drafts import Draft, Finished
from turnkeeper_rules.core.wording import quote, shorten
from turnkeeper_rules.refusal import Refused

from . import exports, foundry, spreadsheets

TEXT_BYTES = 10 * MIB
"""Enough for the download of the largest table, at 3 bytes a character."""

_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_MARKDOWN = (".md", ".markdown")
_FRONT_MATTER = re.compile(r"\A---\s*\n(?:(?:\w[\w -]*:|[ -]).*\n){1,50}?---\s*\n")


def read(file_name: str, data: bytes) -> list[Finished]:
    """Read every table of a file, or refuse them all."""
    data, path = unpacked(data), PurePath(file_name.removesuffix(".gz"))
    if not json_files.is_json(data):
        found = _drafts(path.suffix.lower(), data)
    else:
        parsed, guess = json_files.parse(data)
        if json_files.is_export(parsed):
            _, document = json_files.checked_export(parsed)
            return _not_empty(map(Finished, exports.tables_in(document)))
        found = _with_guess(foundry.read(parsed), guess)
    limits.check_campaign(len(found), sum(min(len(e.entries), limits.ROWS) for e in found))
    # Discord puts underscores for the spaces in a file's name.
    own_name = shorten(path.stem.replace("_", " "), name_limits.NAME_LENGTH)
    tables = _not_empty(_finished(each, each.title or own_name) for each in found)
    try:
        validation.distinct((each.table.name for each in tables), "tables")
    except Refused as fault:
        raise Refused(f"Nothing was imported: {fault} Give each a name of its own.") from None
    return tables


def _drafts(suffix: str, data: bytes) -> list[Draft]:
    # Text is not tried as CSV, which would split a book's “11,12 Goblins” into two cells.
    if suffix in _SPREADSHEETS:
        return spreadsheets.read(data)
    check_size(len(data), TEXT_BYTES)
    written, guess = decoded(data)
    written = unfenced(written)
    if suffix in _MARKDOWN:
        lines = _FRONT_MATTER.sub("", written).splitlines()
        # A markdown table has its formatting removed cell by cell, as a bar may be escaped.
        written = "\n".join(each if "|" in each else text.unformatted(each) for each in lines)
    return _with_guess(text.read_document(written), guess)


def _with_guess(found: list[Draft], guess: str | None) -> list[Draft]:
    """Put the remark on a guessed encoding with those on the file's last table."""
    titles = (draft.title or "" for draft in found)
    results = (entry.text for draft in found for entry in draft.entries)
    remarks = guess_remarks(guess, chain(titles, results))
    return [*found[:-1], *(replace(e, remarks=[*e.remarks, *remarks]) for e in found[-1:])]


def _finished(draft: Draft, name: str) -> Finished:
    try:
        return drafts.finish(draft, name)
    except Refused as fault:
        raise Refused(f"Nothing was imported, because of {quote(name)}.\n{fault}") from None


def _not_empty(tables: Iterable[Finished]) -> list[Finished]:
    if found := list(tables):
        return found
    raise Refused("That file has no random table in it, so there is nothing to import.")
