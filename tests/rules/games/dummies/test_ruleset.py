import pytest

from tests.support.scripted_dummies import RULES, ScriptedDummies, always, duel
from turnkeeper_rules.core.combat import actions
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.interface.values import Check, Heal
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.games.dummies.combat import morale
from turnkeeper_rules.games.dummies.gear import ammunition
from turnkeeper_rules.markup import plain
from turnkeeper_rules.refusal import Refused

SHEETS = [
    *RULES.samples.values(),
    *RULES.examples.values(),
    "weapon advanced, armor heavy, block ask, injuries 3, afflictions 2, skill lock picking 2",
    "weapon big, shield steel",
    RULES.stats.form(),
]


@pytest.mark.parametrize("text", SHEETS)
def test_stats_round_trip(text):
    game = ScriptedDummies()
    first = game.create("Ada", text)
    stats = RULES.stats_of(first)
    RULES.set_stats(game.table, first, stats)
    assert game["Ada"] == first
    assert RULES.stats_of(game.create("Bo", RULES.stats.write(stats))) == stats


def test_a_shortcut_packs_the_old_item_and_finds_it_again():
    game = duel("weapon sword, shield wood, armor light")
    for text in ["weapon big, armor none", "weapon standard, shield wood, armor light"]:
        game.do(sheets.edit, game["Ada"], RULES.stats.parse(text))
    assert (game.in_hand("Ada"), game.load("Ada")) == (["light armor", "shield", "sword"], 6)


def test_more_injuries_than_slots_are_refused():
    with pytest.raises(Refused, match="3 Injury slots"):
        duel("injuries 4")


def sheet(game):
    return "\n".join(map(plain, RULES.describe(game.table, game["Ada"])))


@pytest.mark.parametrize(
    ("weight", "now", "more"),
    [
        (2, "▰▰▱ ▱▱▱ ▱▱▱ ▱▱▱ 2/12: 3 Actions", "costs nothing"),
        (3, "3/12: 3 Actions", "leaves 2 Actions"),
        (6, "6/12: 2 Actions", "leaves 2 Actions, +1 Difficulty"),
        (9, "9/12: 2 Actions, +1 Difficulty", "leaves 1 Action, +1 Difficulty"),
        (12, "▰▰▰ 12/12: 1 Action, +1 Difficulty", "must be dragged"),
    ],
)
def test_the_sheet_shows_what_load_costs(weight, now, more):
    game = duel("")
    game.add("Ada", f"{weight} rations")
    assert f"{now}\nOne more item {more}." in sheet(game)


@pytest.mark.parametrize(
    ("stats", "warned"),
    [
        ("", True),
        ("fighting 0, weapon sword", True),
        ("weapon sword", False),
        ("fighting 2", False),
    ],
)
def test_the_sheet_warns_when_one_foe_outnumbers(stats, warned):
    assert ("a single foe outnumbers" in sheet(duel(stats))) is warned


def test_help_fits_a_message_and_owns_up_to_the_reconstruction():
    assert max(map(len, RULES.topics.values())) <= 1900
    assert "Our reconstruction" in RULES.topics["rules"]


def what_players_see(stats, gear, shield_wear):
    """The same deeds, by and to a foe whose secrets differ. With flat checks, so do no dice."""
    game = ScriptedDummies(always(1), check="flat").as_gm()
    game.join("Ada", "weapon sword, max_injuries 20")
    game.foe("Foe", f"weapon sword, shield wood, armor light, {stats}")
    game.begin()
    game.add("Foe", f"crossbow, {gear}")
    game.set_item("Foe", "shield", wear=shield_wear)
    seen = [game.told(PLAYERS), RULES.stand_ins(game.table, game["Foe"])]
    for action in [
        lambda: game.attack("Foe", "Ada"),
        lambda: game.attack("Ada", "Foe"),
        lambda: game.do(RULES.check, game["Foe"], Check(ability="str", skill="climb")),
        lambda: game.do(morale.check, [game["Foe"]]),
        lambda: game.do(actions.heal, None, game["Foe"], Heal()),
        lambda: game.do(verbs.stow, game["Foe"], item_lists.parse("shield"), {}),
        lambda: game.do(ammunition.reload, game["Foe"]),
        lambda: game.attack("Foe", "Ada", weapon="crossbow", distance=10),
        lambda: game.attack("Ada", "Foe", unaware=True),
    ]:
        action()
        seen += [game.told(PLAYERS), RULES.notes(game.table, game["Foe"], PLAYERS)]
    return seen


def test_nothing_that_players_see_depends_on_a_foes_secrets():
    weak = what_players_see("str 8, fighting 2, max_injuries 4", "2 bolts", 1)
    strong = what_players_see("str 15, fighting 4, morale 2, max_injuries 6", "30 bolts", 3)
    assert weak == strong


def test_a_side_that_is_all_hidden_rolls_in_secret():
    game = ScriptedDummies()
    game.join("Ada", "")
    game.join("Lurker", "", "lurkers", hidden=True)
    game.foe("Sneak", "", hidden=True)
    game.foe("Bandit", "")
    game.begin(3, 2, 1)
    assert "lurkers" in game.told(GM)
    assert "lurkers" not in game.told(PLAYERS)
    assert "Side foes" in game.told(PLAYERS)
