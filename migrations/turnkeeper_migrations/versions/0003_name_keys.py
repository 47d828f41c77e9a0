"""Refresh the keys of names, which now keep the marks that their script needs.

Names with different keys still have different keys, so no unique constraint can fail. Revisions
stay as they are, because undo refuses a row whose revision has changed. Snapshots hold no keys.
"""

import json
import re
import unicodedata
from contextlib import suppress
from functools import reduce
from operator import getitem

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_NEEDED_MARK = re.compile(
    "[\u0780-\u07ff\u0900-\u109f\u1700-\u17ff\u1900-\u1aaf\u1b00-\u1c4f\u3099\u309a\ua800-\uabff"
    "\U00011000-\U00011fff\U0001e900-\U0001e95f]"
)
_WHOLE_LETTER = re.compile("(?![ёѐѝ])[\u0400-\u04ff\u0624\u0626\u3040-\u30ff]")


def upgrade() -> None:
    _refresh("characters", "roster_name", ("body", "creature", "name"))
    _refresh("bestiary", "folded_name", ("body", "name"))


def _refresh(table_name: str, column: str, path_to_name: tuple[str, ...]) -> None:
    table = sa.table(table_name, sa.column("id"), sa.column("document"), sa.column(column))
    connection, changes = op.get_bind(), {}
    for id, document, old in connection.execute(
        sa.select(table).where(table.c[column].is_not(None))
    ):
        # A damaged document must not stop the upgrade. `turnkeeper check` reports it.
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            if (new := _fold(reduce(getitem, path_to_name, json.loads(document)))) != old:
                changes[id] = new
    for id, new in changes.items():
        connection.execute(table.update().where(table.c.id == id).values({column: new}))


def _fold(name: str) -> str:
    """`names.fold` as of this schema. It is a copy, so that this migration never changes."""
    plain = name.casefold().replace("_", " ").replace("’", "'")
    kept = [" "]
    for letter in unicodedata.normalize("NFKC", plain):
        for part in letter if _WHOLE_LETTER.match(letter) else unicodedata.normalize("NFD", letter):
            if _is_spelling(part, after=kept[-1]):
                kept.append(part)
    return " ".join("".join(kept).split())


def _is_spelling(character: str, after: str) -> bool:
    category = unicodedata.category(character)
    if category == "Mn":
        return bool(_NEEDED_MARK.match(character)) and not after.isascii()
    return category != "Cf"
