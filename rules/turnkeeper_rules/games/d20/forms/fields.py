"""Finding a form's fields, whose names have stray spaces and repeat from page to page."""

import re
from collections.abc import Iterator, Sequence

from turnkeeper_rules.core.interface.cells import is_placeholder
from turnkeeper_rules.core.interface.forms import FormField
from turnkeeper_rules.core.parsing.signs import plain_minus

_LONGEST_LINE = 300
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\ud800-\udfff\ufeff]")


class Fields:
    """Names are looked up in lower case, with no spaces. A value such as `--` is empty."""

    def __init__(self, fields: Sequence[FormField]) -> None:
        self._all = [
            field._replace(name=_key(field.name), value="\n".join(_lines(field.value)))
            for field in fields
        ]
        self._names = {field.name for field in self._all}
        self._filled = [field for field in self._all if not is_blank(field.value)]
        self._first = {field.name: field.value for field in reversed(self._filled)}
        self._on_page = {(field.page, field.name): field.value for field in self._filled}

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._names

    def text(self, *names: str) -> str:
        """Return the first value that any of these names has."""
        return next(filter(None, (self._first.get(_key(name)) for name in names)), "")

    def line(self, *names: str) -> str:
        return self.text(*names).replace("\n", " ")[:_LONGEST_LINE]

    def in_row(self, field: FormField, column: str) -> str:
        """Return the value on a field's page that has its number, as `Eq Qty3` for `Eq Name3`."""
        number = field.name[len(field.name.rstrip("0123456789")) :]
        value = self._on_page.get((field.page, _key(column) + number), "")
        return value.replace("\n", " ")[:_LONGEST_LINE]

    def matching(self, pattern: str, *, blank: bool = False) -> list[FormField]:
        """List in the file's order the fields that are filled in or, with `blank`, all."""
        fields = self._all if blank else self._filled
        return [field for field in fields if re.fullmatch(pattern, field.name)]


def is_blank(value: str) -> bool:
    return not value or is_placeholder(value[:_LONGEST_LINE])


def _key(name: str) -> str:
    return "".join(name.lower().split())


def _lines(value: str) -> Iterator[str]:
    for line in value.splitlines():
        if words := _UNSEEN.sub(" ", plain_minus(line[:_LONGEST_LINE])).split():
            yield " ".join(words)
