"""Turning the commands that a text names into mentions, which start the command when pressed."""

import re
from collections.abc import Mapping

CommandIds = Mapping[str, int]
"""By a command's whole name. A subcommand has the id of its group."""

_NAMED = re.compile(
    r"""
      \\.                                       # an escaped backtick opens no code
    | `/(?P<quoted>[a-z -]+)`
    | ```.*?``` | `[^`]*`                       # code shows a mention as its raw text
    | (?<![^\s(])/(?P<first>[a-z-]+)(?P<second>\ [a-z-]+)?(?![\w/-])
    """,
    re.VERBOSE | re.DOTALL,
)


def link_commands(text: str, ids: CommandIds) -> str:
    def linked(found: re.Match[str]) -> str:
        first, second = found["quoted"] or found["first"] or "", found["second"] or ""
        for name, rest in ((first + second, ""), (first, second)):
            if name in ids:
                return f"</{name}:{ids[name]}>{rest}"
        return found[0]

    return _NAMED.sub(linked, text) if "/" in text else text
