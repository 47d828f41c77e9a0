import random

import pytest

from tests.support.dice_faces import seeded
from tests.support.scripted_dummies import FAIL, PASS, RULES, ScriptedDummies, always
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.gear import item_lists, loot, pile
from turnkeeper_rules.core.model.state import Fight
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.expedition import exploring, places, travel
from turnkeeper_rules.games.dummies.expedition.events import JourneyStopped, WanderingChecked
from turnkeeper_rules.games.dummies.gear import food
from turnkeeper_rules.games.dummies.options import WANDERING_CHANCE
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.markup import plain
from turnkeeper_rules.refusal import Refused


def party(ada=7, bo=7, die=None, **options):
    game = ScriptedDummies(die, safe_places="none", **options).as_gm()
    for name, rations in (("Ada", ada), ("Bo", bo)):
        game.create(name, "str 10")
        if rations:
            game.add(name, f"{rations} rations", weight=0)
    return game


def go(game, days, to=None, *faces, who=()):
    def rule(table):
        group = clock.gather(table, [game[name] for name in who])
        list(travel.travel(table, group, days, to, f"token {random.random()}"))

    game.do(rule, faces=faces)


def carry_on(game, *faces, token=None):
    token = token or game.last(JourneyStopped).token
    game.do(lambda table: list(travel.carry_on(table, token, f"after {token}")), faces=faces)


def rations(game):
    return [food.rations([game[name]]) for name in ("Ada", "Bo")]


def where(game, name="Ada"):
    return game[name].sheet.place, game[name].sheet.day


def night(game):
    game.do(lambda table: rest.begin(table, clock.gather(table), "night", "token"))


def card(game):
    return "\n".join(map(plain, RULES.describe_party(game.table, lambda creature: True)))


def test_an_uneventful_week_is_one_summary():
    game = party(10, 9, wandering="Wanderers")
    go(game, 7, "Barrow", 2, 3, 4, 5, 6, 2, 3)
    assert game.told() == (
        "🥾 Ada and Bo: 7 days of travel from Home towards Barrow.\n"
        "🍞 14 rations eaten; 5 left, enough for 2 days.\n"
        "Wandering (1 in 6): 2, 3, 4, 5, 6, 2, 3. Nothing comes.\n"
        "📍 They reach Barrow.\n"
        "🕰️ It is day 8, 06:00."
    )
    assert rations(game) == [3, 2]


def test_an_encounter_stops_it_with_the_day_unspent_and_that_day_is_not_checked_again():
    game = party(wandering="Wanderers")
    go(game, 4, "Barrow", 5, 5, 1)
    assert game.last(WanderingChecked).calls_for == "Wanderers"
    assert (where(game), rations(game)) == (("the camp of day 3", 3), [5, 5])
    assert "2 days to Barrow" in card(game)
    stop = game.last(JourneyStopped).token
    carry_on(game, 6)
    assert (where(game), rations(game)) == (("Barrow", 5), [3, 3])
    with pytest.raises(Refused, match="has gone on"):
        carry_on(game, token=stop)


def test_a_certain_encounter_still_lets_each_day_pass():
    game = party(die=always(1), wandering="Wanderers", wandering_chance="6 in 6")
    go(game, 2, "Barrow")
    carry_on(game)
    assert where(game) == ("the camp of day 2", 2)
    carry_on(game)
    assert where(game) == ("Barrow", 3)


@pytest.mark.parametrize(("days", "to"), [(5, "Barrow"), (3, "the barrow"), (3, None)])
def test_it_stops_before_the_food_runs_out_and_sent_again_goes_on_hungry(days, to):
    game = party(4, 1)
    go(game, 5, "Barrow")
    assert "1 ration short for today, with 3 days to go" in game.told()
    assert (where(game), rations(game)) == (("the camp of day 3", 3), [1, 0])
    go(game, days, to)
    assert "3 more days" in game.told()
    assert "Hungry for 3 days, with no healing: Bo.\n⚠️ Hungry for 2 days" in game.told()
    assert where(game) == ("Barrow", 6)


def test_another_journey_is_not_mistaken_for_the_one_that_stopped():
    game = party(2, 2)
    go(game, 5, "Barrow")
    go(game, 3, "Home")
    assert (where(game), game.last(JourneyStopped).why) == (("the camp of day 3", 3), "food")
    carry_on(game)
    assert where(game) == ("Home", 6)


def test_two_groups_that_stop_on_one_day_stay_apart():
    game = party(die=always(1), wandering="Wanderers")
    go(game, 1, "Barrow", who=["Ada"])
    token = game.last(JourneyStopped).token
    go(game, 1, "Mill", who=["Bo"])
    carry_on(game, token=token)
    assert (where(game), where(game, "Bo")) == (("Barrow", 2), ("the camp of day 1 (2)", 1))


def test_a_fight_is_where_its_characters_are_and_leaves_its_loot_there():
    game = party()
    go(game, 1, "Barrow", who=["Bo"])
    game.foe("Orc", "weapon axe")
    game.do(fights.join, game["Ada"])
    with pytest.raises(Refused, match="Bo and Ada are in different places"):
        game.do(fights.join, game["Bo"])
    game.damage("Orc", "3 injuries", FAIL)
    game.do(fights.end)
    assert [(item.name, item.place) for item in game.table.pile] == [
        ("Orc", "Home"),
        ("axe", "Home"),
    ]


def test_with_no_food_at_all_nobody_leaves_and_new_food_earns_a_new_warning():
    game = party(0, 0)
    go(game, 3, "Barrow")
    assert where(game) == ("Home", 1)
    game.add("Ada", "2 rations")
    go(game, 3, "Barrow")
    assert (where(game)[1], game.last(JourneyStopped).why) == (2, "food")


def test_own_rations_go_first_and_whoever_has_eaten_is_not_fed_again():
    game = party(6, 2)
    game.item("use", "Ada", "ration")
    go(game, 3)
    assert rations(game) == [2, 0]


@pytest.mark.parametrize(
    ("name", "counts"),
    [("iron rations", True), ("Trail Ration", True), ("days of food", True), ("rope", False)],
)
def test_what_counts_as_a_ration(name, counts):
    game = party(0, 0)
    game.add("Ada", f"2 {name}")
    assert rations(game) == [2 * counts, 0]


def test_stored_rations_feed_nobody():
    game = party(3, 0)
    game.item("store", "Ada", "rations")
    go(game, 1)
    assert game.last(JourneyStopped).short == 2


def test_a_night_heals_the_fed_out_of_their_armor_and_not_the_hungry():
    game = party(1, 0, die=always(PASS))
    for name in ("Ada", "Bo"):
        game.add(name, "leather armor")
        game.damage(name, "1 injury, 2 afflictions")
    go(game, 1)
    go(game, 1)
    assert (game.harm("Ada"), game.harm("Bo")) == ((1, 0), (1, 2))
    assert game.in_hand("Ada") == ["leather armor"]


def test_maintenance_is_shared_out_and_the_rest_wears_at_the_end_of_the_week():
    game = party(1, 1)
    game.add("Ada", "8 poles")
    game.wait(6 * 24 * 60)
    go(game, 1, None, PASS, FAIL)
    assert "6 items maintained; 2 Wear checks" in game.told()
    assert "Broken: Ada's poles" in game.told()
    assert sorted((t.count, t.wear, t.broken) for t in game["Ada"].items) == [
        (1, 0, True),
        (1, 1, False),
        (6, 0, False),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_journey_leaves_everyone_as_its_nights_of_rest_would(seed):
    def laden():
        game = party(20, 20, seeded(seed), rations=True)
        game.add("Ada", "maul, chainmail, tent, 3 ropes, lantern")
        game.add("Bo", "anvil weighing 8, bow, leather armor")
        game.damage("Bo", "2 afflictions")
        return game

    travelled, rested = laden(), laden()
    go(travelled, 15, "Home")
    for _ in range(15):
        night(rested)
        rested.do(rest.take, "token")
    assert travelled.table.creatures == rested.table.creatures
    assert any(item.wear or item.broken for item in travelled["Bo"].items)


@pytest.mark.parametrize(("on", "left", "harm"), [(False, 1, 0), (True, 0, 2)])
def test_a_rest_eats_only_with_the_option(on, left, harm):
    game = party(1, 0, rations=on)
    game.damage("Ada", "2 afflictions")
    game.damage("Bo", "2 afflictions")
    night(game)
    assert (rations(game), game.harm("Ada"), game.harm("Bo")) == ([left, 0], (0, 0), (0, harm))


def test_a_plan_of_rest_warns_of_hunger():
    game = party(1, 0, rations=True)
    game.add("Ada", "sword")
    night(game)
    assert "1 ration short" in game.told()


def test_the_pile_and_what_is_stored_wait_at_their_place():
    game = party(die=always(PASS))
    game.add("Ada", "rope, 30 coins")
    game.item("drop", "Ada", "rope")
    game.item("store", "Ada", "coins")
    go(game, 1, "The Barrow")
    assert "Left at Home: rope and coins ×30" in game.told()
    assert pile.within_reach(game.table, game["Ada"]) == []
    game.do(loot.lay_out, item_lists.parse("2 rope"), item_lists.Traits(), "The Barrow")
    game.item("take", "Ada", "1 rope")
    go(game, 1, "home")
    assert "Still here: rope and coins ×30" in game.told()
    game.item("take", "Ada", "rope, coins")
    assert (game.load("Ada"), game.thing("Ada", "coins").count) == (3, 30)
    go(game, 1, "barrow")
    assert "They reach The Barrow. Still here: rope." in game.told()


def test_those_who_stay_keep_their_pile_and_cannot_share_with_those_who_left():
    game = party(7, 0, die=always(PASS), rations=True)
    game.do(loot.lay_out, item_lists.parse("rope"), item_lists.Traits(), "Home")
    go(game, 1, "Barrow", who=["Ada"])
    game.item("take", "Bo", "rope")
    game.item("drop", "Bo", "rope")
    assert pile.within_reach(game.table, game["Ada"]) == []
    with pytest.raises(Refused, match="are in different places"):
        game.item("give", "Ada", "ration", game["Bo"])
    for rule in (lambda: go(game, 1), lambda: game.do(exploring.explore, clock.party(game.table))):
        with pytest.raises(Refused, match="Ada at Barrow; Bo at Home"):
            rule()
    night(game)
    assert "Hungry for 1 day, with no healing: Bo" in game.told()


def test_a_newcomer_on_the_road_carries_on_with_the_others():
    game = party(wandering="Wanderers")
    go(game, 2, "Barrow", 4, 1)
    token = game.last(JourneyStopped).token
    game.create("Cy", "str 10")
    carry_on(game, token=token)
    assert where(game, "Cy") == ("Barrow", 3)


def test_the_dead_come_along_only_if_hauled():
    game = party()
    for name in ("Cy", "Di"):
        game.create(name, "str 10")
        game.damage(name, "3 injuries", FAIL)
    game.do(movement.start_dragging, game["Ada"], item_lists.parse("Cy"))
    go(game, 1, "Barrow")
    assert {
        place: len(who) for place, who in places.apart(game.table.creatures.values()).items()
    } == {
        "Barrow": 3,
        "Home": 1,
    }
    assert "Left at Home: Di." in game.told()
    assert "Lying dead at Home: Di" in card(game)
    with pytest.raises(Refused, match="not lying here"):
        game.do(movement.start_dragging, game["Bo"], item_lists.parse("Di"))


def test_nobody_travels_out_of_a_fight_or_for_too_long():
    game = party()
    with pytest.raises(Refused, match="1 to 100 days"):
        go(game, 101)
    game.table.fight = Fight()
    with pytest.raises(Refused, match="fight here"):
        go(game, 1)
    game.do(fights.end)
    go(game, 1)
    assert where(game) == ("the camp of day 2", 2)


def test_the_partys_card_counts_food_and_light():
    game = party(4, 3)
    game.add("Ada", "lantern, 2 flasks of oil, 3 torches")
    game.item("use", "Ada", "torch")
    game.wait(20)
    assert card(game) == (
        "📍 Home\n🍞 Food for 3 days (7 rations) · "
        "🔥 Light for 10 hours and 40 minutes (40 minutes lit)"
    )


@pytest.mark.parametrize(
    ("typed", "chance"),
    [("2-in-6", "2 in 6"), ("1/8", "1 in 8"), ("1 on a d12", "1 in 12"), ("15%", "15 in 100")],
)
def test_a_chance_as_people_write_it(typed, chance):
    assert WANDERING_CHANCE.parse(typed) == chance


@pytest.mark.parametrize("typed", ["7 in 6", "0 in 6", "1d6", "1", "1 in 500", "often"])
def test_what_is_no_chance(typed):
    with pytest.raises(Refused, match="such as 1 in 6"):
        WANDERING_CHANCE.parse(typed)
