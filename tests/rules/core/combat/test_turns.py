import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import actions, conditions, fights, turns
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.dance.ruleset import Dance
from turnkeeper_rules.refusal import Refused

PLAIN = "kick 0, bad 0, smart 0"


def line_up(names="ABC", foes="", **options):
    """A fight that has begun, in the order given."""
    game = ScriptedTable(Dance(), **options)
    for name in names:
        (game.foe if name in foes else game.join)(name, PLAIN)
    game.begin(*range(10, 10 - len(names), -1))
    return game


def play_on(game, count):
    """The round and who is up, for this turn and the next ones."""
    seen = []
    for _ in range(count):
        seen.append(f"{game.table.fight.round}{''.join(game.up)}")
        game.done()
    return " ".join(seen)


def fell(game, name):
    game.do(game.table.rules.damage, game[name], "99")


def remove(game, name):
    game.do(fights.leave, game[name])


@pytest.mark.parametrize("lose", [fell, remove])
@pytest.mark.parametrize(
    ("turns_taken", "lost", "then"),
    [
        (0, "A", "1B 1C 2B"),
        (0, "B", "1A 1C 2A"),
        (0, "C", "1A 1B 2A"),
        (1, "A", "1B 1C 2B"),
        (1, "B", "1C 2A 2C"),
        (2, "A", "1C 2B 2C"),
        (2, "C", "2A 2B 3A"),
    ],
)
def test_losing_a_creature_skips_nobody(lose, turns_taken, lost, then):
    game = line_up()
    play_on(game, turns_taken)
    lose(game, lost)
    assert play_on(game, 3) == then


@pytest.mark.parametrize("lose", [fell, remove])
def test_losing_the_only_creature_waits_for_another(lose):
    game = line_up("A")
    lose(game, "A")
    assert game.up == {}
    game.join("B", PLAIN, faces=[1])
    assert play_on(game, 2) == "1B 2B"


@pytest.mark.parametrize(
    ("face", "then"), [(12, "1B 1C 2N 2A"), (9, "1B 1N 1C 2A"), (1, "1B 1C 1N 2A")]
)
def test_joining_never_moves_the_turn(face, then):
    game = line_up()
    game.done()
    game.do(actions.act, game["B"], "wave")
    game.join("N", PLAIN, faces=[face])
    assert game.up == {"B": 2}
    assert play_on(game, 4) == then


def test_leaving_and_coming_back_gives_no_second_turn():
    game = line_up()
    remove(game, "A")
    game.do(fights.join, game["A"])
    assert play_on(game, 3) == "1B 1C 2A"


def test_ties_go_to_reaction_then_to_who_joined_first_every_round():
    game = ScriptedTable(Dance())
    game.join("A", PLAIN)
    game.join("B", PLAIN)
    game.join("C", "kick 3, bad 0, smart 0")
    game.begin(5, 5, 4)
    assert play_on(game, 6) == "1C 1A 1B 2C 2A 2B"


def test_a_turn_ends_when_its_actions_run_out_and_none_carry_over():
    game = line_up("AB")
    game.do(actions.act, game["A"], "run", 2)
    with pytest.raises(Refused, match="takes 2 actions and A has 1"):
        game.do(actions.act, game["A"], "run", 2)
    game.do(actions.act, game["A"], "shout")
    assert game.up == {"B": 3}
    play_on(game, 3)
    assert game.up == {"A": 3}


def test_only_a_gm_acts_out_of_turn_and_for_free():
    game = line_up()
    with pytest.raises(Refused, match="waiting on A"):
        game.do(actions.act, game["B"], "wave")
    game.table.controller = Controller.GM
    game.do(actions.act, game["B"], "wave")
    assert game.up == {"A": 3}
    game.done()
    assert game.up == {"B": 3}


def test_a_timed_condition_counts_down_as_its_bearers_turn_ends():
    game = line_up()
    game.do(conditions.add, game["B"], "Prone", 2)
    left = []
    for _ in range(5):
        game.done()
        left.append("".join(map(str, game["B"].conditions)))
    assert left == ["prone (2)", "prone (1)", "prone (1)", "prone (1)", ""]


def test_a_timed_condition_runs_out_on_skipped_turns():
    game = line_up("AB")
    game.do(conditions.add, game["B"], "unconscious", 2)
    assert play_on(game, 4) == "1A 2A 3A 3B"


def test_rounds_can_go_by_with_everyone_down():
    game = line_up("AB")
    for name in "BA":
        game.do(conditions.add, game[name], "unconscious", 2)
    assert game.up == {}
    game.done()
    game.done()
    assert game.up


def test_being_felled_outlasts_a_timed_faint():
    game = line_up("AB")
    game.do(conditions.add, game["B"], "unconscious", 1)
    fell(game, "B")
    assert play_on(game, 3) == "1A 2A 3A"


def test_handing_the_turn_carries_on_from_there():
    game = line_up()
    play_on(game, 2)
    game.do(turns.hand_to, game["B"], 1)
    assert game.up == {"B": 1}
    assert play_on(game, 3) == "1B 1C 2A"


def test_the_last_side_standing_is_noticed_once():
    game = line_up(foes="C")
    fell(game, "C")
    assert "One side is left standing" in game.told()
    game.done()
    assert "standing" not in game.told()
    game.foe("D", PLAIN, faces=[1])
    assert not game.table.fight.decided


def test_a_hidden_monster_shows_itself_by_acting():
    game = ScriptedTable(Dance())
    game.join("A", PLAIN)
    game.foe("Lurker", PLAIN, hidden=True)
    game.begin(1, 12)
    assert "Lurker" not in game.told(PLAYERS)
    with pytest.raises(Refused, match="waiting on the GM"):
        game.do(actions.act, game["A"], "wave")
    game.do(actions.act, game["Lurker"], "pounce")
    assert game.told(PLAYERS).startswith("Lurker appears!")


class TestBlockTurns:
    def test_neighbouring_players_act_in_any_order(self):
        game = line_up("ABXC", foes="X", block_turns=True)
        game.do(turns.end_turn, game["B"])
        assert play_on(game, 4) == "1A 1X 1C 2AB"

    def test_a_fallen_monster_does_not_part_them(self):
        game = line_up("AXBY", foes="XY", block_turns=True)
        fell(game, "X")
        assert play_on(game, 5) == "1A 1B 1Y 2AB 2Y"

    def test_monsters_still_go_one_by_one(self):
        assert play_on(line_up("XYA", foes="XY", block_turns=True), 3) == "1X 1Y 1A"


@given(st.integers(), st.booleans())
def test_whoever_stands_through_a_round_gets_one_turn_in_it(seed, block_turns):
    chance = random.Random(seed)
    game = ScriptedTable(Dance(), lambda sides: chance.randint(1, sides), block_turns=block_turns)
    for name in "ABCD":
        chance.choice([game.join, game.foe])(name, PLAIN)
    game.begin()
    started, due, this_round = Counter(game.up.keys()), set("ABCD"), 1
    for number in range(60):
        before, turn = set(game.up), game.table.fight.turn
        someone = chance.choice(game.table.fighters or [None])
        match chance.randrange(7):
            case 0 if someone:
                chance.choice([fell, remove])(game, someone.name)
                due.discard(someone.name)
            case 1:
                chance.choice([game.join, game.foe])(f"N{number}", PLAIN)
            case 2 if someone:
                game.do(game.table.rules.set_stats, someone, {"hp": 5})
            case _ if before:
                game.do(turns.end_turn, game[chance.choice(sorted(before))])
        if game.table.fight.round != this_round:
            assert all(started[name] == 1 for name in due)
            this_round, started = game.table.fight.round, Counter()
            due = {each.name for each in game.table.fighters if each.sheet.hp}
            due -= {f"N{number}", someone and someone.name}
        started.update(set(game.up) - (before if game.table.fight.turn == turn else set()))
        assert max(started.values(), default=0) <= 1
