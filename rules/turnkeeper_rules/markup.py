"""Build chat markdown in which text that people typed is always escaped.

A plain `str` is always treated as text. Only `Markup` may format, and the usual string operations
on it return a plain `str`, so a mistake shows as stray asterisks and never as an injection.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

_ZERO_WIDTH_SPACE = "\u200b"
_SYNTAX = re.compile(
    r"""
      [\\*~|`\[\]]
    | (?<![A-Za-z0-9])_ | _(?![A-Za-z0-9])   # inside a word, an underscore does not format
    """,
    re.VERBOSE,
)
_BLOCK = re.compile(r"^([ \t]*)(>|\#|[-+](?=[ #]))", re.MULTILINE)
# Mentions, emoji, timestamps and links take no backslash, so an invisible space breaks them.
_MENTION_OR_LINK = re.compile(
    r"@(?=everyone|here)|<(?=[@#/:]|[a-z]+:)|:(?=//)|discord(?=\.gg/|(?:app)?\.com/invite)",
    re.IGNORECASE,
)
_MAY_NEED_ESCAPING = re.compile(r"[\\*~|`\[\]_>#+@<:/-]")
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_FORMATTING = re.compile(rf"\\(.)|~~|[*`{_ZERO_WIDTH_SPACE}]|^-\# |^> ", re.MULTILINE)


class Markup(str):
    """Text that is safe to send as it is."""

    __slots__ = ()


def escape(value: object) -> Markup:
    """Make a value show exactly as it was typed, unless it is already `Markup`."""
    return value if isinstance(value, Markup) else _escape_text(str(value))


@lru_cache(maxsize=1024)  # A tracker is mostly the same names and health bars as the last one.
def _escape_text(text: str) -> Markup:
    if not text.isascii():
        text = _DIRECTION_CONTROLS.sub("", text)
    if _MAY_NEED_ESCAPING.search(text):
        # Functions are quicker here than templates, which `re` expands in Python.
        text = _SYNTAX.sub(lambda found: "\\" + found[0], text)
        text = _BLOCK.sub(lambda found: f"{found[1]}\\{found[2]}", text)
        text = _MENTION_OR_LINK.sub(lambda found: found[0] + _ZERO_WIDTH_SPACE, text)
    return Markup(text)


def md(template: str, *values: object) -> Markup:
    """Fill each `{}` of a trusted markdown template with an escaped value."""
    return Markup(template.format(*map(escape, values)))


def join(separator: str, parts: Iterable[object]) -> Markup:
    """Join the parts that are not empty or None, escaping each."""
    return Markup(separator.join([escape(part) for part in parts if part not in (None, "")]))


def lines(parts: Iterable[object]) -> Markup:
    """Join the parts that are not empty or None as lines, escaping each."""
    return join("\n", parts)


def plain(text: Markup) -> str:
    """Remove the formatting and escapes, for a transcript or a label."""
    return _FORMATTING.sub(lambda match: match[1] or "", text)
