"""Names by which to choose among records that may be called the same."""

from collections.abc import Callable, Iterable

from turnkeeper.store.unit_of_work import RecordT
from turnkeeper_rules.core.parsing.names import fold


def distinctly_named(
    records: Iterable[RecordT], name_of: Callable[[RecordT], str]
) -> dict[str, RecordT]:
    """Return records by name, in order. All but the first of a name have part of their id added."""
    named: dict[str, RecordT] = {}
    taken = set[str]()
    for record in sorted(records, key=lambda record: (name_of(record), record.id)):
        name = name_of(record)
        named[f"{name} ({record.id[:4]})" if fold(name) in taken else name] = record
        taken.add(fold(name))
    return named
