"""Delaying, readying, and the GM's changes to the order."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import actions, attacks, conditions, order, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Effect
from turnkeeper_rules.refusal import Refused

NAMES = "ABCD"


def fight(ruleset="dance", **options):
    """A, B, C and D in that order. A and B are the party."""
    game = ScriptedTable(RULESETS[ruleset], **options)
    stats = "kick 1, bad 50, smart 1" if ruleset == "dance" else "str 10"
    for name in NAMES:
        (game.join if name in "AB" else game.foe)(name, stats)
    game.begin(*([12, 9, 6, 3] if ruleset == "dance" else [20, 1]))
    return game


def turns_taken(game, count):
    taken = []
    for _ in range(count):
        taken.append("".join(game.up))
        game.done()
    return " ".join(taken)


def test_a_delay_is_for_good_and_the_turn_starts_once():
    game = fight()
    game.do(conditions.add, game["B"], "poisoned", 2, Effect(damage=("1",)))
    game.done()
    game.do(order.delay, [game["B"]], game["C"])
    assert turns_taken(game, 7) == "C B D A C B D"
    assert (game["B"].sheet.hp, game["B"].conditions) == (60, ())


def test_one_of_a_side_can_delay_past_another_side():
    game = fight("dummies")
    with pytest.raises(Refused, match="shares this turn"):
        game.do(order.delay, [game["A"]], game["B"])
    game.do(order.delay, [game["A"]], game["D"])
    assert turns_taken(game, 6) == "B CD A B CD A"


def test_a_delay_comes_before_acting_and_goes_forwards():
    game = fight()
    game.done()
    with pytest.raises(Refused, match="has had this round's turn"):
        game.do(order.delay, [game["B"]], game["A"])
    game.do(actions.act, game["B"], "wave")
    with pytest.raises(Refused, match="has acted"):
        game.do(order.delay, [game["B"]], game["C"])


def test_a_move_that_would_give_a_second_turn_waits_for_the_round_to_end():
    game = fight()
    game.done()
    game.do(order.move, [game["A"]], game["C"])
    assert "from the next round" in game.told()
    game.do(order.move, [game["D"]], game["B"])
    assert turns_taken(game, 7) == "B D C B D C A"


STEPS = st.tuples(
    st.sampled_from(["end", "end", "delay", "move"]), *[st.sampled_from([*NAMES, None])] * 2
)


@given(
    st.sampled_from([("dance", {}), ("dance", {"block_turns": True}), ("dummies", {})]),
    st.lists(STEPS, max_size=25),
)
def test_everyone_has_one_turn_in_each_round(setup, steps):
    game, ended = fight(setup[0], **setup[1]), Counter()
    for step, who, after in [*steps, *[("end", None, None)] * 4]:
        round, first = game.table.fight.round, turns.up(game.table)[0]
        if step == "end":
            ended[round, first.id] += 1
            game.do(turns.end_turn, first)
        elif step == "move" or after:
            with suppress(Refused):
                mover = game[who] if who and step == "move" else first
                game.do(getattr(order, step), [mover], after and game[after])
    for round in range(1, game.table.fight.round):
        assert [ended[round, name] for name in NAMES] == [1] * 4


def test_readied_actions_are_for_one_command_before_the_next_turn():
    game = fight()
    game.do(order.ready, game["A"], "strike whoever opens the door")
    assert list(game.up) == ["B"]
    assert game.do(attacks.attack_repeatedly, game["A"], game["C"], Attack(), 3, faces=[2]) == 1
    with pytest.raises(Refused, match="not A's turn"):
        game.do(actions.act, game["A"], "wave")
    game.do(actions.act, game["B"], "wave", 2)
    game.do(order.ready, game["B"], "wait")
    with pytest.raises(Refused, match="readied 1"):
        game.do(attacks.attack_once, game["B"], game["C"], Attack())
    assert turns_taken(game, 4) == "C D A B"
    assert game.table.fight.readied == {}


def test_a_side_that_delays_whole_stays_one_slot_that_newcomers_join():
    game = fight("dummies")
    game.do(order.delay, [game["A"], game["B"]], game["C"])
    assert "A and B delay until after C." in game.told()
    game.join("E", "str 10")
    assert turns_taken(game, 4) == "CD ABE CD ABE"


def test_a_stun_that_comes_during_a_delay_costs_the_delayed_turn_alone():
    game = fight()
    game.do(order.delay, [game["A"]], game["B"])
    game.do(conditions.add, game["A"], "stunned", 1, Effect(no_actions=True))
    game.done()
    assert "A is stunned, and loses the turn" in game.told()
    assert turns_taken(game, 4) == "C D B A"


def test_handing_the_turn_about_deals_an_effect_once_for_each_turn():
    game = fight("dummies")
    for name in "CD":
        game.do(conditions.add, game[name], "ill", 5, Effect(damage=("1 affliction",)))
    for name in "CDA":
        game.do(turns.hand_to, game[name])
    game.done()
    assert [game[name].sheet.afflictions for name in "CD"] == [1, 1]
