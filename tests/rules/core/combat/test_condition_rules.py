"""What holds for conditions in every game: their wording, removing them, and having no speed."""

import pytest

from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.combat import actions, attacks, conditions, saves, turns
from turnkeeper_rules.core.interface.values import Attack, Heal
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.options import FOG, HIDE_MONSTERS
from turnkeeper_rules.core.model.state import Effect, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.refusal import Refused

GAMES = ["d20", "dance", "dummies"]


def fight(ruleset, stats=None):
    game = MappedTable(floor(6, 3), ruleset)
    game.table.controller = Controller.GM
    game.put("Zed", "A1", stats=stats)
    game.put_foe("Orc", "E1")
    game.start("Zed")
    return game


@pytest.mark.parametrize("ruleset", GAMES)
@pytest.mark.parametrize(
    ("name", "gained", "kept", "lost"),
    [
        ("shield", "has the condition", "keeps the condition", "no longer has the condition"),
        ("blessing", "has the condition", "keeps the condition", "no longer has the condition"),
        ("surrendered", "has", "keeps the condition", "no longer has the condition"),
        ("poisoned", "is", "stays", "is no longer"),
    ],
)
def test_any_word_can_name_a_condition(ruleset, name, gained, kept, lost):
    game = fight(ruleset)
    game.do(conditions.add, game["Orc"], name)
    assert game.told().startswith(f"Orc {gained} {name}.")
    game.do(conditions.add, game["Orc"], name, 2)
    assert game.told() == f"Orc {kept} {name}. The longer one stands."
    game.do(conditions.remove, game["Orc"], name)
    assert game.told() == f"Orc {lost} {name}."


def test_only_the_condition_that_stops_a_creature_is_blamed():
    game = fight("dance")
    game.do(conditions.add, game["Orc"], "blessed")
    game.do(conditions.add, game["Orc"], "web", None, Effect(no_actions=True))
    with pytest.raises(Refused, match=r"^Orc has the condition web, and cannot act"):
        game.do(actions.act, game["Orc"], "shout")
    game.done()
    assert "Orc has the condition web, and loses the turn" in game.told()


@pytest.mark.parametrize(
    ("ruleset", "amount"), [("d20", "99"), ("dance", "99"), ("dummies", "9 injuries")]
)
def test_one_who_is_no_longer_dead_is_still_kept_down_by_wounds(ruleset, amount):
    game = fight(ruleset)
    game.do(saves.damage, [game["Zed"]], amount)
    game.do(conditions.kill, game["Zed"])
    with pytest.raises(Refused, match=r"Zed is dead\. You can lift that"):
        game.do(actions.heal, None, game["Zed"], Heal(amount="1"))
    game.do(conditions.remove, game["Zed"], "dead")
    assert [each.name for each in game["Zed"].conditions] == ["unconscious"]


@pytest.mark.parametrize(
    ("ruleset", "stats", "condition", "why"),
    [
        ("d20", None, "grappled", "is grappled"),
        ("d20", None, "restrained", "is restrained"),
        ("d20", "hp 9, ac 9, speed 0", "poisoned", "has a speed of 0"),
        ("dummies", "fighting 1, weapon sword, speed 0 ft", "poisoned", "has a speed of 0"),
    ],
)
def test_one_with_no_speed_is_told_why_however_it_tries_to_move(ruleset, stats, condition, why):
    game = fight(ruleset, stats)
    game.do(conditions.add, game["Zed"], "blessed")
    game.do(conditions.add, game["Zed"], condition)
    for move in (
        lambda: game.move("Zed", "B1"),
        lambda: game.move("Zed", "Orc"),
        lambda: game.do(attacks.attack_repeatedly, game["Zed"], game["Orc"], Attack(approach=True)),
        lambda: game.do(take_turn, game["Zed"], Orders()),
    ):
        with pytest.raises(Refused, match=f"^Zed {why}, and cannot move"):
            move()
    assert turns.why_immobile(game.table, game["Orc"]) is None


@pytest.mark.parametrize(
    ("ruleset", "amount"), [("d20", "1"), ("dance", "1"), ("dummies", "1 affliction")]
)
def test_harm_wakes_a_sleeper(ruleset, amount):
    game = fight(ruleset)
    game.do(conditions.add, game["Orc"], "asleep")
    game.do(saves.damage, [game["Orc"]], amount)
    assert "Orc is no longer asleep" in game.told()


def test_players_see_a_roll_of_healing_only_if_they_know_a_patients_stats():
    game = fight("d20")
    for names, seen in ((["Orc"], ""), (["Orc", "Zed"], "🎲 Healing: 4 (2d4: 2, 2)")):
        game.do(saves.Rolled.of, "2d4", [game[name] for name in names], "Healing")
        assert game.told(PLAYERS) == seen


def test_an_option_that_is_off_is_not_described_as_if_it_were_on():
    assert HIDE_MONSTERS.explain(True).startswith("Players get only")
    assert HIDE_MONSTERS.explain(False).startswith("If it were on: players get only")
    assert FOG.explain("off").startswith("If it were on: players see")
