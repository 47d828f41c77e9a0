"""The command tree against Discord's limits, and the manual against the command tree."""

import re
from pathlib import Path

import pytest

from tools import reference
from turnkeeper.ui.views import help
from turnkeeper_rules.catalog import RULESETS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {
    **{page.name: page.read_text("utf-8") for page in PAGES},
    "help": "\n".join(help.topics(None).values()),
    **{f"help {key}": "\n".join(rules.topics.values()) for key, rules in RULESETS.items()},
}
OTHER_BOTS = {"r"}


@pytest.fixture
async def commands():
    return await reference.registered()


def parts(command):
    yield command
    for each in (*command.get("options", ()), *command.get("choices", ())):
        yield from parts(each)


async def test_the_tree_fits_discords_limits(commands):
    assert len(commands) <= 100
    for command in commands:
        texts = [
            str(p.get(key, "")) for p in parts(command) for key in ("name", "description", "value")
        ]
        assert sum(map(len, texts)) <= 8000, command["name"]
        for part in parts(command):
            assert len(part.get("options", ())) <= 25
            assert len(part.get("choices", ())) <= 25
            if "description" in part:
                assert re.fullmatch(r"[a-z_-]{1,32}", part["name"])
                # discord.py fills in an ellipsis for none, and cuts a long one short with it.
                assert len(part["description"]) <= 100
                assert not part["description"].endswith("…"), (command["name"], part["name"])


async def test_the_reference_is_up_to_date(commands):
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(commands), "make reference"


@pytest.mark.parametrize("page", TEXTS)
async def test_every_command_in_the_manual_exists_with_those_options(commands, page):
    leaves = reference.leaves(commands)
    known = {*leaves, *(each["name"] for each in commands), *OTHER_BOTS}
    for line in re.findall(r"(?:^|(?<=[ (])`)/([a-z][^`\n]*)", TEXTS[page], re.MULTILINE):
        first, second, *_ = *line.split(), ""
        if "/" in first:
            continue  # A path.
        has_subcommands = first in known and first not in leaves and first not in OTHER_BOTS
        name = f"{first} {second}".strip() if has_subcommands else first
        assert name in known, line
        options = {each["name"] for each in leaves.get(name, {}).get("options", ())}
        assert set(re.findall(r" ([a-z_]+):(?!//)\S", line)) <= options, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", TEXTS[page.name]):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[target.name].lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


async def test_the_developers_example_is_a_working_command(server):
    [source] = re.findall(r"```python\n(.*?)```", TEXTS["developing.md"], re.DOTALL)
    exec(source, example := {})
    await server.dance()
    await server.gm("condition add", target="Brak", name="demoralized")
    await example["setup"](server.env.bot)
    await server.env.bot.tree.sync()
    assert "no longer demoralized" in await server.gm("rally", target="Brak")
