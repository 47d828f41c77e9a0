"""What each release promised to people and programs. Additions pass; any other change fails.

A fixture's name starts with the release that wrote it, or that release's database revision. None
is ever made afresh.
"""

import inspect
import json
from copy import deepcopy
from dataclasses import astuple
from pathlib import Path

import pytest

import turnkeeper
from tests.released.shapes import breaks, command_shapes, stored_shape
from tools import reference
from turnkeeper import cli, settings
from turnkeeper.play.campaign.campaign_options import options_of
from turnkeeper.store import documents
from turnkeeper.store.stored_events import event_kinds
from turnkeeper.store.unit_of_work import TIMER
from turnkeeper_rules import dice
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.model.options import show

FIXTURES = Path(__file__).parents[1] / "fixtures"
each_release = pytest.mark.parametrize("release", ["0.1.0", "0007"])


def pinned(name, release="0.1.0"):
    released = json.loads((FIXTURES / f"{release}-{name}.json").read_text("utf-8"))
    if (name, release) == ("commands", "0.1.0"):
        # Discord's stable API has no media channels, and may refuse a command that offers them.
        released["campaign link"]["options"][1]["channel_types"].remove(16)
    return released


@each_release
async def test_commands_and_their_options(release):
    assert breaks(pinned("commands", release), command_shapes(await reference.registered())) == []


@each_release
def test_the_names_and_fields_of_stored_events(release):
    stored = {kind: stored_shape(each) for kind, each in event_kinds().items()}
    assert breaks(pinned("events", release), stored) == []


@each_release
def test_the_fields_of_stored_records(release):
    stored = {
        f"{key} {table}": stored_shape(shape)
        for key, rules in RULESETS.items()
        for table, shape in documents.shapes(rules).items()
    }
    assert breaks(pinned("records", release), stored) == []


def test_the_fields_of_a_stored_timer():
    body = '"token":"a","terms":"b","remind_at":1,"deadline_at":2,"overdue":true,"held":true'
    timer = TIMER.read(f'{{"version":1,"body":{{{body}}}}}')
    assert astuple(timer)[:6] == ("a", "b", 1, 2, True, True)


NEW = {"name": "new", "type": 3, "required": False}


@pytest.mark.parametrize(
    ("file", "edit", "is_a_break"),
    [
        ("commands", lambda all: all.pop("item strain"), True),
        ("commands", lambda all: all["attack"]["options"].pop(), True),
        ("commands", lambda all: all["attack"]["options"].reverse(), True),
        ("commands", lambda all: all["attack"]["options"][2].update(max_value=9), True),
        ("commands", lambda all: all["attack"]["options"][1].update(max_length=9), True),
        ("commands", lambda all: all["attack"]["options"].append(NEW | {"required": True}), True),
        ("commands", lambda all: all["attack"]["options"].insert(1, NEW), False),
        ("commands", lambda all: all["rest"]["options"][0]["choices"].pop(), True),
        ("events", lambda all: all.update(did=all.pop("acted")), True),
        ("events", lambda all: all["acted"]["properties"].pop("cost"), True),
        ("events", lambda all: all["acted"]["properties"]["who"]["properties"].pop("veiled"), True),
        ("events", lambda all: all["acted"]["required"].append("new"), True),
        ("events", lambda all: all["acted"]["properties"].update(new={"type": "string"}), False),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(file, edit, is_a_break):
    edit(changed := deepcopy(pinned(file)))
    assert bool(breaks(pinned(file), changed)) == is_a_break


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("run", {"or_demo": False}),
        ("run --or-demo", {"or_demo": True}),
        ("demo", {"ruleset": "dance", "port": None, "no_browser": False}),
        (
            "demo --ruleset dummies --port 80 --no-browser",
            {"ruleset": "dummies", "port": 80, "no_browser": True},
        ),
        ("backup", {"destination": None}),
        ("backup saved.bak", {"destination": Path("saved.bak")}),
        ("copy sqlite:///new.db", {"url": "sqlite:///new.db"}),
        ("check", {}),
        ("purge --user 7", {"user": 7, "server": None, "yes": False}),
        ("purge --server 7 --yes", {"user": None, "server": 7, "yes": True}),
        ("purge --guild 7", {"server": 7}),
    ],
)
def test_the_command_line(typed, meant):
    arguments = vars(cli._parser().parse_args(typed.split()))
    assert arguments.items() >= {"command": typed.split()[0], **meant}.items()


def test_the_version_flag_and_the_exit_codes(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    assert capsys.readouterr().out.startswith("turnkeeper ")
    assert (cli.UNREACHABLE, cli.MISCONFIGURED, cli.INTERRUPTED) == (69, 78, 130)


def test_settings_and_their_defaults(monkeypatch, tmp_path):
    def read():
        given = settings.load()
        secrets = (each.get_secret_value() for each in (given.discord_token, given.database_url))
        return *secrets, given.shards.count, given.shards.ids, given.commands_per_minute

    variables = {
        "DISCORD_TOKEN": "token",
        "DATABASE_URL": "sqlite:///other.db",
        "SHARD_COUNT": "4",
        "SHARD_IDS": "1,3",
        "COMMANDS_PER_MINUTE": "7",
    }
    monkeypatch.chdir(tmp_path)
    for name in variables:
        monkeypatch.delenv(name, raising=False)
    assert read() == ("", "sqlite:///turnkeeper.db", 1, (0,), 120)
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    assert read() == ("token", "sqlite:///other.db", 4, (1, 3), 7)


SHARED_OPTIONS = {
    "hide_monsters": ("on", "off"),
    "deadline": ("off", "1d 12h"),
    "reminder": ("auto", "off", "1h"),
    "on_deadline": ("gm", "pass"),
}
CAMPAIGN_OPTIONS = {
    "dance": {
        "damage_percent": ("100", "0", "1000"),
        "dice_addict": ("off", "on"),
        "eight_percent": ("off", "on"),
        "goblin_tactics": ("off", "on"),
        "psychological_warfare": ("off", "on"),
        "block_turns": ("off", "on"),
    },
    "dummies": {
        "shooting": ("poor", "optimal"),
        "outnumbering": ("written", "lenient"),
        "check": ("best_die", "flat"),
        "afflictions_per_injury": ("4", "1", "100"),
    },
}


@pytest.mark.parametrize("ruleset", CAMPAIGN_OPTIONS)
def test_campaign_options_with_the_default_first(ruleset):
    options = {each.name: each for each in options_of(RULESETS[ruleset])}
    for name, values in (CAMPAIGN_OPTIONS[ruleset] | SHARED_OPTIONS).items():
        assert show(options[name].default) == values[0]
        assert tuple(show(options[name].parse(each)) for each in values) == values


@pytest.mark.parametrize(
    ("module", "name", "parameters"),
    [
        (turnkeeper, "create_bot", "(database_url, *, die=None)"),
        (dice, "roll", "(text, die, *, names=None)"),
        (dice, "check", "(text, *, names=None)"),
        (dice, "check_name", "(name)"),
        (dice, "odds", "(text, *, names=None)"),
        (dice, "estimate", "(text, die, *, names=None, samples=20000)"),
        (dice, "DiceError", "(message, readings=())"),
        (dice, "TooCostly", "(message, readings=())"),
        (dice, "Odds", "(chances, expression, *, cut_off=None, samples=None, is_comparison=False)"),
    ],
)
def test_public_names_and_their_parameters(module, name, parameters):
    found = inspect.signature(getattr(module, name)).parameters.values()
    assert name in module.__all__
    assert str(inspect.Signature([p.replace(annotation=p.empty) for p in found])) == parameters


def test_public_attributes():
    [result], odds = dice.roll("2d6+1 # axe", lambda sides: 3), dice.odds("d4")
    assert "Result" in dice.__all__
    assert isinstance(result, dice.Result)
    assert (result.total, result.faces, result.comment) == (7, (3, 3), "axe")
    assert (result.expression, result.line(100)) == ("2d6 + 1", str(result))
    assert (odds.mean, odds.at_least(4), odds[1], odds.expression) == (2.5, 0.25, 0.25, "1d4")
    assert (odds.cut_off, odds.samples) == (None, None)
    assert issubclass(dice.TooCostly, dice.DiceError)
    assert dice.DiceError("Which?", ["d4"]).readings == ("d4",)
