"""The random tables in a campaign's export."""

from pydantic import RootModel

from turnkeeper.play.files import json_files, validation
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.random_tables import checks, limits
from turnkeeper_rules.core.random_tables.model import RandomTable

KEY = "random_tables"


def tables_in(document: json_files.Document) -> tuple[RandomTable, ...]:
    """Check each table. Links are not followed, so that a campaign with a loop still opens."""
    tables: list[RandomTable] = []
    listed = json_files.listed({KEY: []} | document, KEY, limits.TABLES_IN_A_CAMPAIGN)
    for index, written in enumerate(listed):
        with json_files.reading(f"{KEY}.{index}"):
            tables.append(json_files.validated(RootModel[RandomTable], written).root)
            limits.check_campaign(len(tables), sum(len(each.rows) for each in tables))
            _check(tables[-1])
    with json_files.reading(KEY):
        validation.distinct((each.name for each in tables), "tables")
    return tuple(tables)


def _check(table: RandomTable) -> None:
    validation.name(table.name)
    for row in table.rows:
        tidy = clean(row.text, "result", limits.RESULT_LENGTH) == row.text
        validation.require(tidy, f"the row {row.quoted} has a stray space or control character.")
    lows = [row.low for row in table.rows]
    validation.require(lows == sorted(lows), "the rows are not in order.")
    checks.check(table)
