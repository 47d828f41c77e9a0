"""Narration: typed text that keeps its emphasis, spoilers and server emoji, and nothing else."""

import re

from .markup import Markup, escape

DIE = "🎲"

_FORMATTING = re.compile(
    r"""
      \\(?P<escaped>[*_~|])
    | (?P<emoji><a?:\w{2,32}:[0-9]{17,20}>)
    | (?P<bars>\|\||~~) (?P<between>.+?) (?<!\\)(?P=bars)
    | (?P<stars>\*{1,3}) (?P<starred>[^\s*](?:.*?[^\s*\\])??) (?P=stars)(?!\*)
    | (?<!\w)(?P<lines>_{1,2}) (?P<lined>[^\s_](?:.*?[^\s_\\])??) (?P=lines)(?!\w)
    """,
    re.VERBOSE | re.DOTALL,
)
_DIE = re.compile(f"{DIE}|:game_die:")
_DEEPEST = 3


def formatted(text: str, *, bold: bool = True) -> Markup:
    """Escape text, apart from marks that come in pairs: one left open would format what follows.

    The bot shows a roll as a die and a bold number, so text with a die in it gets no bold.
    """
    return _formatted(text, bold and not _DIE.search(text), _DEEPEST)


def _formatted(text: str, bold: bool, depth: int) -> Markup:
    parts: list[str] = []
    end = 0
    for found in _FORMATTING.finditer(text) if depth else ():
        parts.append(escape(text[end : found.start()]))
        end = found.end()
        mark = found["bars"] or found["stars"] or found["lines"]
        if not mark:
            parts.append(found["emoji"] or escape(found["escaped"]))
            continue
        inner = _formatted(found["between"] or found["starred"] or found["lined"], bold, depth - 1)
        # Two italics that touch would make a bold mark between them.
        is_bold = "**" in mark or (mark == "*" and "".join(parts[-2:]).endswith("*"))
        shown = escape(mark) if is_bold and not bold else mark
        parts.append(f"{shown}{inner}{shown}")
    return Markup("".join((*parts, escape(text[end:]))))


def quoted(text: Markup) -> Markup:
    """Quote every line, so that none can pass for a line of the bot's."""
    return Markup("\n".join(f"> {line}" for line in text.splitlines()))
