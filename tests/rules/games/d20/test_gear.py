"""Weapons, armor, potions and magic items, against the SRD's figures."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, fights
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.model.state import Fight, Item, Orders
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20 import rest
from turnkeeper_rules.games.d20.actions import clauses, does, library
from turnkeeper_rules.games.d20.characters import building, classes
from turnkeeper_rules.games.d20.gear import catalog, reports, starting
from turnkeeper_rules.games.d20.sheet import ACTION, named
from turnkeeper_rules.refusal import Refused

PLAIN = "str 16, dex 14, con 14; without: defaults"
FIGHTER, VETERAN, WIZARD = f"fighter 1, {PLAIN}", f"fighter 11, {PLAIN}", f"wizard 5, {PLAIN}"


def holding(gear, stats=FIGHTER, **options):
    """Every d20 is a 15, and every other die a 1."""
    game = ScriptedTable(RULESETS["d20"], lambda sides: 15 if sides == 20 else 1, **options)
    game.create("Ada", stats)
    if gear:
        game.do(verbs.add, game["Ada"], item_lists.parse(gear), Traits())
    return game


def fighting(gear, stats=FIGHTER):
    game = holding(gear, stats)
    game.table.fight = Fight()
    game.do(fights.join, game["Ada"])
    game.foe("Ogre", "hp 99, ac 10, init -9, dex 3")
    game.begin()
    return game


def handle(game, verb, name, *more):
    game.do(verb, game["Ada"], item_lists.parse(name), *more)


def attack(game, weapon=None, on="Ogre"):
    how, before = Attack(weapon=weapon), game[on].sheet.hp
    if game.table.rules.takes_group(game["Ada"], how):
        game.do(attacks.attack_group, game["Ada"], [game[on]], how)
    else:
        game.do(attacks.attack_once, game["Ada"], game[on], how)
    return before - game[on].sheet.hp


def items(game, who="Ada"):
    return {item.name: item.count for item in game[who].items}


def wound(game, who="Ada"):
    game.table.rules.set_stats(game.table, game[who], {"hp": 1})


@pytest.mark.parametrize(
    ("gear", "name", "starts"),
    [
        ("longsword, shield", "Longsword", "+5, 1d8+3 slashing, reach 5"),
        ("long sword", "Longsword", "+5, 1d10+3 slashing"),
        ("spear", "Spear (one-handed)", "+5, 1d6+3 piercing, reach 5, range 20/60"),
        ("+1 longsword, shield", "Longsword", "+6, 1d8+4 slashing, reach 5, magical"),
        ("longsword +1, longsword, shield", "Longsword", "+6, 1d8+4"),
        ("Longsword, +1, shield", "Longsword", "+6, 1d8+4"),
        ("silvered glaive", "Glaive", "+5, 1d10+3 slashing, reach 10, silvered"),
        ("Crossbow, heavy, 20 bolts", "Heavy Crossbow", "+4, 1d10+2 piercing, range 100/400"),
        ("+1 longbow, 3 +2 arrows", "Longbow", "+7, 1d8+5"),
        ("+1 longbow, 3 +2 arrows, 20 arrows", "Longbow", "+5, 1d8+3"),
        ("flame tongue greatsword", "Flame Tongue", "+5, 2d6+3 slashing plus 2d6 fire"),
        ("gauntlets of ogre power, maul", "Maul", "+6, 2d6+4"),
    ],
)
def test_a_weapon_gives_its_attack(gear, name, starts):
    assert library.of(holding(gear)["Ada"]).texts[name].startswith(starts)


def test_finesse_takes_the_better_score_and_only_training_adds_proficiency():
    texts = library.of(holding("rapier, dagger, club", "wizard 1, str 8, dex 16")["Ada"]).texts
    assert [texts[name][:9] for name in ("Rapier", "Dagger", "Club")] == [
        *("+3, 1d8+3", "+5, 1d4+3", "-1, 1d4-1")
    ]


@pytest.mark.parametrize(
    ("gear", "dex", "ac"),
    [
        ("longsword, chain mail, shield", 14, 18),
        ("leather armour", 18, 15),
        ("half plate", 18, 17),
        ("chainmail", 8, 16),
        ("chain mail, +1 plate, hide armor", 10, 19),
        ("+2 shield, ring of protection, 2 cloaks of protection", 10, 16),
    ],
)
def test_armor_gives_its_ac_at_once(gear, dex, ac):
    game = holding(gear, f"fighter 1, dex {dex}; without: defaults")
    assert game["Ada"].sheet.ac == ac
    assert f"AC {ac}" in game.told()
    handle(game, verbs.drop, "all")
    assert game["Ada"].sheet.ac == 5 + dex // 2


@pytest.mark.parametrize(
    ("stats", "gear", "speed", "is_noisy"),
    [
        ("fighter 1, str 14", "plate", 20, True),
        ("fighter 1, str 15", "plate", 30, True),
        ("fighter 1, str 8, dwarf", "plate", 25, True),
        ("fighter 1, str 8", "mithral plate", 30, False),
    ],
)
def test_heavy_armor_is_slow_and_loud(stats, gear, speed, is_noisy):
    game = holding(gear, stats)
    assert game.table.rules.speed(game["Ada"]) == speed
    game.do(game.table.rules.check, game["Ada"], Check(ability="stealth"))
    assert ("disadvantage" in game.told().lower()) == is_noisy


def test_armor_without_training_stops_spells_and_stays_on_in_a_fight():
    game = fighting("chain mail", f"{WIZARD}; spells Fire Bolt")
    with pytest.raises(Refused, match="cannot cast"):
        attack(game, "Fire Bolt")
    for verb, more in ((verbs.stow, [{}]), (verbs.drop, [])):
        with pytest.raises(Refused, match="takes minutes"):
            handle(game, verb, "chain mail", *more)


def test_a_shield_keeps_a_greatsword_idle_until_that_is_equipped():
    game = holding("greatsword, shield")
    with pytest.raises(Refused, match="needs both hands"):
        library.find(game["Ada"], "greatsword")
    handle(game, verbs.equip, "greatsword", {})
    assert (game["Ada"].sheet.ac, game.table.rules.default_weapon(game["Ada"])) == (
        12,
        "Greatsword",
    )


def test_arrows_run_out_in_the_middle_of_a_multiattack():
    game = fighting("longbow, arrow", VETERAN)
    assert attack(game) == 3
    assert items(game) == {"longbow": 1}
    with pytest.raises(Refused, match="nothing to shoot"):
        attack(game, "longbow")


def test_extra_attack_mixes_weapons_but_a_crossbow_shoots_once():
    game = fighting("light crossbow, 20 bolts, +1 maul", VETERAN)
    assert attack(game, "Light Crossbow") == 3
    with pytest.raises(Refused, match="no action left"):
        attack(game, "Light Crossbow")
    assert (attack(game, "+1 maul"), attack(game)) == (6, 6)
    with pytest.raises(Refused, match="no action left"):
        attack(game, "Maul")
    assert items(game)["bolts"] == 19


def test_a_written_attack_counts_for_extra_attack_and_keeps_its_figures():
    game = fighting("rapier", f"{VETERAN}; action rapier: +9, 1d8+7 piercing")
    assert attack(game) == 3 * 8
    assert "finesse" in library.actions(game["Ada"])["rapier"].weapon


def test_the_off_hand_follows_a_light_weapon_and_adds_no_modifier():
    game = fighting("shortsword, dagger")
    with pytest.raises(Refused, match="after an attack with a light weapon"):
        attack(game, "Off-hand Dagger")
    assert (attack(game), attack(game, "Off-hand Dagger")) == (4, 1)
    for gear in ("dagger", "longsword, dagger", "2 daggers, shield"):
        other = holding(gear)
        assert not any("Off-hand" in n for n in other.table.rules.usable(other.table, other["Ada"]))


def test_a_potion_takes_an_action_and_can_be_given_by_one_with_no_class():
    game = fighting("2 healing potions", "hp 20, ac 12")
    game.join("Bo", "hp 20, ac 12, init -5")
    wound(game, "Bo")
    assert attack(game, "Potion of Healing", on="Bo") == -4
    assert items(game) == {"healing potion": 1}
    assert "action" not in game.table.rules.turn_left(game.table, game["Ada"])


def test_a_potion_is_not_wasted_on_the_unhurt_and_is_only_an_item_in_old_school():
    game = holding("potion of healing (greater)", "hp 20, ac 12")
    with pytest.raises(Refused, match=r"unhurt|full|no healing|not hurt"):
        handle(game, verbs.use, "potion")
    wound(game)
    handle(game, verbs.use, "potion")
    assert (game["Ada"].sheet.hp, items(game)) == (9, {})
    game = holding("potion of healing", "hp 20, ac 12", style="osr")
    wound(game)
    handle(game, verbs.use, "potion")
    assert (game["Ada"].sheet.hp, items(game)) == (1, {})


def test_a_sheet_with_no_class_keeps_a_plain_list():
    game = holding("longsword, plate", "hp 9, ac 11")
    assert game["Ada"].sheet.stats == {"ac": 11}
    assert game["Ada"].items == (Item(name="longsword"), Item(name="plate"))


def test_three_items_can_be_attuned():
    worn = "ring of protection, cloak of protection, amulet of health, headband of intellect"
    game = holding(worn, f"fighter 5, int 8, {PLAIN}")
    assert (game["Ada"].sheet.max_hp, game["Ada"].sheet.stats["int"]) == (54, 8)
    with pytest.raises(Refused, match="can be to 3"):
        handle(game, verbs.equip, "headband", {})
    handle(game, verbs.stow, "amulet", {})
    handle(game, verbs.equip, "headband", {})
    assert (game["Ada"].sheet.max_hp, game["Ada"].sheet.stats["int"]) == (44, 19)


def test_charges_stay_with_a_wand_and_some_return_at_dawn():
    with pytest.raises(Refused, match="Only a spellcaster"):
        handle(holding("wand of fireballs"), verbs.equip, "wand", {})
    game = holding("wand of fireballs", f"{WIZARD}; spells Light")
    game.create("Bo", WIZARD)
    assert attack(game, "Wand of Fireballs (level 7)", on="Bo") == 6
    with pytest.raises(Refused, match="2 of 7 charges"):
        attack(game, "Wand of Fireballs (level 5)", on="Bo")
    handle(game, verbs.give, "wand", game["Bo"])
    game.do(rest.take, [game["Bo"]], "long")
    assert items(game, "Bo") == {"wand of fireballs (4 charges)": 1}


def test_a_scroll_casts_once_for_a_class_that_has_the_spell():
    game = fighting("scroll of magic missile", WIZARD)
    assert (attack(game, "Scroll of Magic Missile"), items(game)) == (6, {})
    with pytest.raises(Refused, match="for a class that has that spell"):
        handle(holding("scroll of magic missile"), verbs.use, "scroll")


def test_starting_gear_is_taken_once():
    game = holding("")
    game.do(starting.take, game["Ada"])
    assert (game["Ada"].sheet.ac, starting.offered(game["Ada"])) == (18, None)
    with pytest.raises(Refused, match="no weapon or armor"):
        game.do(starting.take, game["Ada"])


def test_every_class_starts_with_a_weapon_that_it_can_use():
    for key in classes.every():
        game = holding("", f"{key} 1; without: defaults")
        game.do(starting.take, game["Ada"])
        assert any(action.weapon for action in library.actions(game["Ada"]).values()), key


def test_every_item_is_found_by_name_and_its_actions_can_be_read():
    given = RULESETS["d20"].stats.parse(WIZARD)
    for name, ware in catalog.every("").items():
        assert catalog.identify(name.lower(), "") == ware
        assert [*reports.lines(ware)]
        if ware.kind != "gear":
            stats = building.derive(given, [Item(name=name, equipped=True)]).stats
            for action, text in named(stats, ACTION).items():
                assert clauses.name_of(action, ACTION) == action
                assert str(does.read(text)) == str(does.read(str(does.read(text))))


@pytest.mark.parametrize("may_spend", [True, False])
def test_the_bot_gives_a_potion_only_if_its_orders_let_it_spend(may_spend):
    game = fighting("dagger, potion of healing")
    game.join("Bo", "hp 20, ac 12, init -5; action Axe: +5, 2d6+3 slashing")
    game.table.rules.set_stats(game.table, game["Bo"], {"hp": 0})
    game.do(take_turn, game["Ada"], Orders(style="smart", spend=may_spend))
    assert game["Bo"].sheet.hp == 4 * may_spend
    assert ("potion of healing" in items(game)) != may_spend


@pytest.mark.parametrize(("gear", "dealt"), [("2 shortswords", 4 + 1), ("shortbow, arrow", 3)])
def test_the_bot_uses_both_hands_and_its_last_arrow(gear, dealt):
    game = fighting(gear)
    game.do(take_turn, game["Ada"], Orders(style="smart"))
    assert game["Ogre"].sheet.hp == 99 - dealt


def test_a_written_multiattack_waits_while_its_weapon_is_gone():
    game = fighting("longbow, arrow, club")
    game.table.rules.set_stats(game.table, game["Ada"], {"action Volley": "2 Longbow"})
    assert attack(game, "Volley") == 3
    assert game.table.rules.default_weapon(game["Ada"]) == "Club"


def test_a_weapon_that_only_2024_has_takes_a_bonus_after_a_comma():
    assert items(holding("Musket, +1", style="2024")) == {"Musket +1": 1}
