"""Write docs/commands.md from the command tree."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from turnkeeper.client import Turnkeeper
from turnkeeper.play.campaign.campaign_options import options_of
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.model.options import show

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"

Command = dict[str, Any]

_SUBCOMMAND = 1
_KINDS = {3: "text", 4: "number", 5: "true or false", 6: "person", 7: "channel", 11: "file"}
_HEAD = """\
# Command reference

Generated from the command tree by `make reference`. An option in `[brackets]` can be left out.
"""


async def registered() -> list[Command]:
    """The commands as Discord is sent them. The bot is not started, so no database is opened."""
    bot = Turnkeeper("sqlite:///unused.db")
    await bot.load_cogs()
    return sorted((c.to_dict(bot.tree) for c in bot.tree.get_commands()), key=lambda c: c["name"])


def leaves(commands: list[Command]) -> dict[str, Command]:
    """What can be run, by its whole name."""
    found = {}
    for command in commands:
        subcommands = [each for each in command["options"] if each["type"] == _SUBCOMMAND]
        found |= {f"{command['name']} {each['name']}": each for each in subcommands} or {
            command["name"]: command
        }
    return found


def page(commands: list[Command]) -> str:
    entries = [line for name, leaf in leaves(commands).items() for line in _entry(name, leaf)]
    return "\n".join([_HEAD, *entries, *_options()])


def _entry(name: str, command: Command) -> Iterator[str]:
    yield f"### /{name}\n\n{command['description']}\n"
    for option in command["options"]:
        shown = option["name"] if option["required"] else f"[{option['name']}]"
        yield f"- `{shown}` ({_takes(option)}): {option['description']}"
    if command["options"]:
        yield ""


def _takes(option: Command) -> str:
    if choices := option.get("choices"):
        return ", ".join(str(each["name"]) for each in choices)
    if "min_value" in option:
        return f"{option['min_value']:,} to {option['max_value']:,}"
    return _KINDS[option["type"]]


def _options() -> Iterator[str]:
    yield "## Options of a campaign\n"
    yield "Set them with `/campaign set`, or for one fight with `/encounter set`.\n"
    yield "| Option | Game | Default | Meaning |\n|---|---|---|---|"
    games = RULESETS.values()
    for option in dict.fromkeys(each for rules in games for each in options_of(rules)):
        titles = [rules.title for rules in games if option in options_of(rules)]
        game = "all" if len(titles) == len(games) else ", ".join(titles)
        yield f"| `{option.name}` | {game} | `{show(option.default)}` | {option.summary} |"
    yield ""


if __name__ == "__main__":
    PAGE.write_text(page(asyncio.run(registered())), encoding="utf-8")
