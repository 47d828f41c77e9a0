from dataclasses import replace
from fractions import Fraction

import pytest

from tests.support.scripted_dummies import FAIL, PASS, ScriptedDummies, always, chance, duel
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.gear import item_lists
from turnkeeper_rules.games.dummies.combat import morale, movement
from turnkeeper_rules.games.dummies.expedition import exploring
from turnkeeper_rules.games.dummies.gear import wear
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.games.dummies.time.clock import DAY
from turnkeeper_rules.refusal import Refused


def exact_survival(net):
    return 1 - Fraction(1, 2) ** (net + 1) if net > 0 else Fraction(1, 2) ** (1 - net)


@pytest.mark.parametrize(
    ("item", "lifetime"),
    [
        (DummiesItem(name="shield", kind="shield"), 1.6416),
        (DummiesItem(name="shield", kind="shield", quality="cheap"), 1.2833),
        (DummiesItem(name="sword", kind="standard"), 2.9523),
    ],
)
def test_how_many_checks_an_item_lasts(item, lifetime):
    """The sum over Wear of the chance to get that far. Every throw of up to 3 dice is tried."""
    table, reached, expected = ScriptedDummies().table, Fraction(1), Fraction(1)
    for points in range(12):
        worn, survives = replace(item, wear=points), exact_survival(item.durability - points)
        if points <= item.durability + 2:
            assert chance(table, lambda t, w=worn: not wear.test(t, w)[0].broken) == survives
        reached *= survives
        expected += reached
    assert float(expected) == pytest.approx(lifetime, abs=0.0001)


def test_a_days_end_checks_what_was_used():
    game = duel("weapon sword, armor light", "weapon sword, armor light")
    game.attack("Ada", "Bo", FAIL, FAIL)
    game.wait(DAY - 1)
    game.wait(1, PASS, FAIL, FAIL, FAIL, FAIL, FAIL)
    assert "Ada: sword Wear 0 → 1 (rolled 1, 20, 20)" in game.told()
    assert "Bo: light armor broke on day 1" in game.told()
    game.wait(DAY)
    assert "🔧" not in game.told()


def test_a_weeks_end_checks_each_piece_that_is_not_exempt_or_stored():
    game = duel("", "", safe_places="none")
    game.add("Ada", "2 ropes, lantern, 20 coins, 5 arrows, ration")
    game.item("store", "Ada", "lantern")
    game.wait(7 * DAY - 1)
    game.wait(1, PASS, FAIL)
    ropes = [(item.wear, item.broken) for item in game["Ada"].items if item.name == "ropes"]
    assert ropes == [(1, False), (0, True)]


def test_a_month_is_a_line_for_each_character():
    game = duel("weapon sword, injuries 1", "", always(1), safe_places="none")
    game.wait(30 * DAY)
    assert game.told().splitlines() == [
        "⏳ Time passes for Ada and Bo: 30 days.",
        "🔧 Ada: sword Wear 0 → 4 (4 checks).",
        "🕰️ It is day 31, 06:00.",
    ]
    assert game.harm("Ada") == (1, 0)


def test_a_party_can_split_and_newcomers_join_on_the_latest_day():
    game = duel("", "")
    game.wait(90, who=["Ada"])
    assert "Left out: Bo." in game.told()
    game.create("Cy", "")
    assert [game[name].sheet.clock for name in ("Ada", "Bo", "Cy")] == [90, 0, 90]


def test_time_does_not_pass_in_a_fight():
    game = duel("", "")
    game.join("Cy", "")
    game.wait(10)
    assert "Left out: Cy (in a fight)." in game.told()
    with pytest.raises(Refused, match="Cy is in a fight"):
        game.wait(10, who=["Cy"])


@pytest.mark.parametrize(
    ("stats", "dragging", "pace", "feet"),
    [
        ("", False, "careful", 120),
        ("", False, "careless", 360),
        ("armor heavy", False, "careful", 60),
        ("", True, "careful", 40),
    ],
)
def test_the_slowest_sets_the_pace(stats, dragging, pace, feet):
    game = duel("", stats)
    if dragging:
        game.do(movement.start_dragging, game["Bo"], item_lists.parse("900 coins"))
    game.do(exploring.explore, [game["Ada"], game["Bo"]], pace)
    assert f"{feet} ft in 10 minutes" in game.told()
    assert game["Ada"].sheet.clock == 10


def plan(game, kind):
    game.do(rest.plan, clock.party(game.table), kind, "token")


@pytest.mark.parametrize(
    ("kind", "armor", "harm"),
    [
        ("night", "none", (2, 0)),
        ("day", "none", (1, 0)),
        ("workshop", "none", (1, 0)),
        ("day", "light", (1, 0)),
    ],
)
def test_what_a_rest_heals(kind, armor, harm):
    game = duel(f"injuries 2, afflictions 3, armor {armor}", "")
    plan(game, kind)
    game.do(rest.take, "token")
    assert (game.harm("Ada"), game["Ada"].sheet.clock) == (harm, DAY)
    with pytest.raises(Refused, match="has been taken"):
        game.do(rest.take, "token")


def test_a_rest_in_armor_heals_nothing():
    game = duel("injuries 2, armor light", "")
    plan(game, "day")
    game.do(rest.set_armor, "token", ["Ada"], off=False)
    game.do(rest.take, "token")
    assert game.harm("Ada") == (2, 0)


def test_a_late_night_is_still_eight_hours():
    game = duel("", "")
    game.wait(20 * 60)
    plan(game, "night")
    game.do(rest.take, "token")
    assert "day 2, 10:00" in game.told()


def test_heavy_armor_comes_off_for_a_rest_only_with_help():
    game = duel("armor heavy, afflictions 2", "injuries 3")
    plan(game, "day")
    with pytest.raises(Refused, match="cannot be taken off alone"):
        game.do(rest.set_armor, "token", ["Ada"], off=True)
    game.do(rest.take, "token")
    assert game.harm("Ada") == (0, 2)
    plan(game, "night")
    game.do(rest.take, "token")
    assert (game.harm("Ada"), game.in_hand("Ada")) == ((0, 0), ["heavy armor"])


@pytest.mark.parametrize(("kind", "weight"), [("night", 6), ("day", 24), ("workshop", 48)])
def test_maintenance_is_pooled(kind, weight):
    game = duel()
    plan(game, kind)
    assert rest.capacity(game.table, rest.resters(game.table, "token")) == weight


@pytest.fixture
def packed():
    """Bo is down, so Ada's three points of work are all that there is."""
    game = duel("weapon sword", "injuries 3", always(1), safe_places="none")
    game.add("Ada", "rope, lantern, crowbar, mirror")
    game.item("strain", "Ada", "mirror, crowbar, crowbar")
    game.set_item("Ada", "lantern", wear=5)
    return game


def test_the_plan_takes_the_used_and_most_worn_first_and_rolls_nothing(packed):
    rolled = len(packed.table.dice.faces)
    plan(packed, "night")
    assert packed["Ada"].sheet.camp.maintain == ("crowbar", "mirror", "lantern")
    packed.do(rest.take, "token")
    assert (len(packed.table.dice.faces), packed.thing("Ada", "crowbar").wear) == (rolled, 2)


def test_maintenance_skips_this_weeks_check_and_not_the_next(packed):
    plan(packed, "night")
    packed.do(rest.take, "token")
    packed.wait(6 * DAY)
    assert (packed.thing("Ada", "mirror").wear, packed.thing("Ada", "rope").wear) == (1, 1)
    packed.wait(7 * DAY)
    assert (packed.thing("Ada", "mirror").wear, packed.thing("Ada", "rope").wear) == (2, 2)


def test_the_plan_can_be_changed_within_what_the_rest_covers(packed):
    plan(packed, "night")
    with pytest.raises(Refused, match="weight 4, and this rest covers 3"):
        packed.do(
            rest.change, "token", {"Ada": item_lists.parse("rope, sword, lantern, mirror")}, {}
        )
    with pytest.raises(Refused, match="Wear of 0 items"):
        packed.do(rest.change, "token", {}, {"Ada": item_lists.parse("rope")})
    packed.do(rest.change, "token", {"Ada": item_lists.parse("rope, sword, mirror")}, {})
    packed.do(rest.take, "token")
    assert (packed.thing("Ada", "crowbar").wear, packed.thing("Ada", "mirror").wear) == (3, 1)


def test_a_workshop_clears_the_most_worn_item_or_mends_the_one_named(packed):
    packed.set_item("Ada", "sword", broken=True)
    plan(packed, "workshop")
    packed.do(rest.take, "token")
    assert (packed.thing("Ada", "lantern").wear, packed.thing("Ada", "sword").broken) == (0, True)
    plan(packed, "workshop")
    packed.do(rest.change, "token", {}, {"Ada": item_lists.parse("sword")})
    packed.do(rest.take, "token")
    assert not packed.thing("Ada", "sword").broken


def test_morale_gathers_strain_until_it_breaks():
    game = ScriptedDummies()
    game.join("Ada", "morale 1")
    game.foe("Rat", "")
    game.begin(2, 1)
    for faces in [(20, 10), (10,), (10, 11)]:
        game.do(morale.check, [game["Ada"]], faces=faces)
    assert (game["Ada"].sheet.strain, game["Ada"].has("demoralized")) == (2, True)
    with pytest.raises(Refused, match="no fight left"):
        game.do(morale.check, [game["Ada"]])
    game.do(fights.end)
    assert game["Ada"].conditions == ()
    for kind, strain in [("night", 2), ("day", 0)]:
        plan(game, kind)
        game.do(rest.take, "token")
        assert game["Ada"].sheet.strain == strain
