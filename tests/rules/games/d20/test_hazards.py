"""Zones that burn beside them, wait to burst, or shake concentration."""

import pytest

from tests.rules.games.d20.test_space import BODY, MAGE, field, lost, until_up, use
from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.model.state import Condition

BEAD = "Delayed Blast Fireball (delayed)"


@pytest.mark.parametrize(
    ("way", "at", "damage"),
    [
        *(("", "F3", 0), ("", "H3", 5), ("", "I3", 5), ("", "J3", 0)),
        *((" (inwards)", "E3", 5), (" (inwards)", "H3", 0)),
    ],
)
def test_a_wall_of_fire_burns_within_10_ft_of_one_side(way, at, damage):
    game = field(MAGE + "Wall of Fire", at=at)
    use(game, "Ada", f"Wall of Fire{way}", "G3")
    until_up(game, "Orc")
    assert lost(game, "Orc") == 0
    game.done()
    assert lost(game, "Orc") == damage


def waiting_bead():
    game = field(MAGE + "Delayed Blast Fireball", at="M3")
    use(game, "Ada", BEAD, "M3")
    until_up(game, "Ada"), until_up(game, "Ada")
    assert lost(game, "Orc") == 0
    return game


def test_a_bead_grows_each_turn_and_bursts_once():
    game = waiting_bead()
    use(game, "Ada", "Burst the Bead", "Ada")
    until_up(game, "Ada")
    assert (lost(game, "Orc"), lost(game, "Bo"), game["Ada"].conditions) == (14, 0, ())


@pytest.mark.parametrize("condition", ["stunned", "dead"])
def test_a_bead_bursts_when_concentration_breaks(condition):
    game = waiting_bead()
    game.do(conditions.give, game["Ada"], Condition(condition))
    game.table.rules.settle(game.table)
    assert lost(game, "Orc") == 14


def test_a_bead_bursts_after_a_minute():
    game = waiting_bead()
    for _ in range(10):
        until_up(game, "Ada")
    assert lost(game, "Orc") in (22, 23)


def test_a_whirlpool_batters_and_holds():
    game = field(MAGE + "Control Water", at="M3")
    use(game, "Ada", "Control Water (whirlpool)", "M3")
    until_up(game, "Orc")
    assert (lost(game, "Orc"), game["Orc"].has("grappled")) == (2, True)


@pytest.mark.parametrize(("kind", "damage"), [("fiend", 5), ("beast", 0)])
def test_forbiddance_burns_only_its_kinds(kind, damage):
    game = field(MAGE + "Forbiddance", f"{BODY}, type {kind}")
    fight, game.table.fight = game.table.fight, None  # It takes too long to cast in one.
    use(game, "Ada", "Forbiddance (radiant)", "B3")
    game.table.fight = fight
    until_up(game, "Orc")
    assert lost(game, "Orc") == damage


def test_sleet_breaks_the_concentration_of_one_who_keeps_its_feet():
    orc = f"{BODY}, dex save +20; Hum: self, gives humming, concentration"
    game = field(MAGE + "Sleet Storm", orc, at="P3", up="Orc")
    use(game, "Orc", "Hum", "Orc")
    until_up(game, "Ada")
    use(game, "Ada", "Sleet Storm", "P3")
    assert game["Orc"].has("humming")
    until_up(game, "Orc")
    assert game["Orc"].has("prone") is game["Orc"].has("humming") is False


def test_a_symbol_goes_on_striking():
    game = field(MAGE + "Symbol", at="T3")
    fight, game.table.fight = game.table.fight, None
    use(game, "Ada", "Symbol (death)", "Ada")
    game.table.fight = fight
    use(game, "Ada", "Symbol Flare", "T3")
    assert lost(game, "Orc") == 10
    until_up(game, "Ada")
    assert lost(game, "Orc") == 20


@pytest.mark.parametrize("is_blind", [False, True])
def test_a_hypnotic_pattern_must_be_seen(is_blind):
    game = field(MAGE + "Hypnotic Pattern", at="M3")
    if is_blind:
        game.do(conditions.inflict, game["Orc"], "blinded")
    use(game, "Ada", "Hypnotic Pattern", "M3")
    assert game["Orc"].has("charmed") != is_blind


def test_thorns_pierce_as_they_appear_and_then_slash():
    game = field(MAGE + "Wall of Thorns", f"{BODY}, immune slashing")
    use(game, "Ada", "Wall of Thorns", "F3")
    assert lost(game, "Orc") == 7
    until_up(game, "Orc"), game.done()
    assert lost(game, "Orc") == 7


def test_defying_a_geas_hurts():
    game = field(MAGE + "Geas")
    fight, game.table.fight = game.table.fight, None
    use(game, "Ada", "Geas", "Orc")
    game.table.fight = fight
    until_up(game, "Orc")
    use(game, "Orc", "Defy the Geas", "Orc")
    assert lost(game, "Orc") == 5


def test_a_nightmare_hurts():
    game = field(MAGE + "Dream")
    game.table.fight = None
    use(game, "Ada", "Dream (nightmare)", "Orc")
    assert lost(game, "Orc") == 3
