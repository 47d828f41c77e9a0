"""The size limits of random tables."""

from turnkeeper_rules.refusal import Refused

ROWS = 1000
RESULT_LENGTH = 3000
TABLES_IN_A_CAMPAIGN = 200
ROWS_IN_A_CAMPAIGN = 20_000

DEPTH = 10
"""Tables inside one another, counting the first."""
TABLES_IN_A_ROLL = 100
DICE_IN_A_ROLL = 1000
ROLLED_LENGTH = 3000
"""A result is cut to this once its tables have been filled in."""


def too_many_rows() -> Refused:
    return Refused(f"A table holds {ROWS:,} rows. Split it up, and link the parts as {{Name}}.")


def check_rows(count: int) -> None:
    if count > ROWS:
        raise too_many_rows()


def check_campaign(tables: int, rows: int) -> None:
    if tables > TABLES_IN_A_CAMPAIGN or rows > ROWS_IN_A_CAMPAIGN:
        raise Refused(
            f"A campaign holds {TABLES_IN_A_CAMPAIGN} tables, with {ROWS_IN_A_CAMPAIGN:,} rows in "
            "all. Leave some out, or make room with /table delete."
        )
