"""Fit text into Discord's length limits. `room` is always a length as `length` counts it."""

from collections.abc import Iterable, Sequence

from turnkeeper_rules.markup import Markup, escape

_GAP = Markup("-# … more than fits here …")
_WORTH_CLIPPING = 200
"""With this much room left, a line that does not fit is shortened rather than left out."""


def length(text: str) -> int:
    """Return the length as Discord counts it: in UTF-16 units, so most emoji count as two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, room: int) -> str:
    """Cut the end off text that is too long, and mark the cut with an ellipsis."""
    if length(text) <= room:
        return text
    kept = text.encode("utf-16-le", "replace")[: 2 * (room - 1)].decode("utf-16-le", "ignore")
    return kept.rstrip("\\") + "…"


def fit(text: str, room: int) -> Markup:
    """Escape text and, if it is too long, leave out its middle, since the outcome is at the end."""
    text = escape(text)
    if length(text) <= room:
        return text
    lines = text.split("\n")
    tail = _lines_that_fit(reversed(lines[1:]), room // 2)[::-1]
    room -= sum(length(line) + 1 for line in (*tail, _GAP))
    head = _lines_that_fit(lines[: len(lines) - len(tail)], room)
    room -= sum(length(line) + 1 for line in head)
    if not head or (room > _WORTH_CLIPPING and len(head) + len(tail) < len(lines)):
        head.append(clip(lines[len(head)], max(room, 1)))
    return Markup("\n".join((*head, _GAP, *tail)))


def pages(lines: Sequence[Markup], room: int) -> list[list[Markup]]:
    """Group lines, in order, into as few pages as will hold them."""
    made: list[list[Markup]] = [[]]
    used = 0
    for line in lines:
        size = length(line) + 1
        if made[-1] and used + size > room:
            made.append([])
            used = 0
        made[-1].append(line)
        used += size
    return made


def _lines_that_fit(lines: Iterable[str], room: int) -> list[str]:
    taken = []
    for line in lines:
        room -= length(line) + 1
        if room < 0:
            break
        taken.append(line)
    return taken
