"""Rules about the code's own shape, which docs/architecture.md explains."""

import ast
import pkgutil
import re
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import grimp
import pytest

import turnkeeper
import turnkeeper_rules
from tests.support import command_tree
from turnkeeper.store.stored_events import event_kinds
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import deeds
from turnkeeper_rules.core.combat.choices import Deed, deeds_in
from turnkeeper_rules.core.model.events import events_in

ROOT = Path(__file__).parents[1]
SOURCES = sorted(path for folder in ("bot", "rules") for path in (ROOT / folder).rglob("*.py"))
SHARED = [path for path in SOURCES if "games" not in path.relative_to(ROOT).parts]
IDEAS = (
    r"dance|dummies|shields?|armor|assistants|strain|unaware|afflictions?|injur(y|ies)|morale"
    r"|fumbles?|taunts?|(kick|bad|smart).ass|kick|masterwork|bandit|(?-i:Wear|Feature)"
)


def shown(path):
    return str(path.relative_to(ROOT))


def test_no_shared_module_names_a_game_or_its_ideas():
    pattern = re.compile(rf"(?<![a-z.])({IDEAS})(?![a-z])", re.IGNORECASE)
    found = {shown(path): m[0] for path in SHARED if (m := pattern.search(path.read_text("utf-8")))}
    assert found == {}


def test_only_one_module_changes_deadlines():
    fields = {"paused", "missed", "extended_to", "taken_over"}
    writers = {
        shown(path)
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if (isinstance(node, ast.keyword) and node.arg in fields)
        or (isinstance(node, ast.Attribute) and node.attr == "set_timer")
    }
    assert writers == {"bot/turnkeeper/play/by_post/deadlines.py"}


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("turnkeeper", "turnkeeper_rules", cache_dir=None)
    # A table holds its ruleset, whose methods take a table. That is for types only.
    core = "turnkeeper_rules.core"
    graph.remove_import(importer=f"{core}.model.table", imported=f"{core}.interface.ruleset")
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_every_event_and_deed_is_listed_and_so_can_be_read_back():
    modules = [
        import_module(found.name)
        for package in (turnkeeper, turnkeeper_rules)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    assert set(events_in(*modules)) == set(event_kinds().values())
    of_games = [deed for rules in RULESETS.values() for deed in rules.deeds]
    assert set(Deed.__subclasses__()) == {*deeds_in(deeds), *of_games}


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_every_command_and_option_of_another_game_is_refused(server, ruleset):
    rules = RULESETS[ruleset]

    def value(option):
        if "choices" in option:
            return option["choices"][0]["value"]
        text = "Foe" if option["name"] in ("target", "to") else "1h"
        return {3: text, 4: 1, 5: True, 11: ("some.txt", b"# Name")}[option["type"]]

    await server.gm("campaign start", ruleset=ruleset)
    await server.gm("encounter start")
    await server.gm("character create", name="Hero", stats=next(iter(rules.examples.values())))
    await server.gm("character use", name="Hero")
    await server.gm("encounter join")
    await server.gm("encounter add", name="Foe", stats=next(iter(rules.samples.values())))
    tried = []
    for name, command in (await command_tree.commands()).items():
        foreign = [each for each in command["options"] if command_tree.is_foreign(each, ruleset)]
        for added in (
            [[]] if command_tree.is_foreign(command, ruleset) else [[each] for each in foreign]
        ):
            needed = [each for each in command["options"] if each["required"]]
            because = f"has no “{added[0]['name']}”" if added else "this campaign plays"
            await server.gm.refused(name, because, **{e["name"]: value(e) for e in needed + added})
            tried.append(name)
    assert len(tried) >= 3
