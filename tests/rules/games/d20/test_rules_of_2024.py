"""The rules, conditions and weapon masteries in which the 2024 edition differs, by outcome."""

from fractions import Fraction

import pytest

from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.combat import actions, attacks, conditions, turns
from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import FOES, PARTY, Item, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics import turn
from turnkeeper_rules.games.d20 import rest
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.characters import building, hit_dice
from turnkeeper_rules.games.d20.combat import checks, difficulty, economy, odds
from turnkeeper_rules.games.d20.combat.conditions import concentration_dc
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.gear import catalog, powers
from turnkeeper_rules.games.d20.stats import CLASS
from turnkeeper_rules.refusal import Refused

HERO = "class fighter 1; hp 50; ac 14; dex 14; con 10; without: defaults"
FOE = "hp 100; ac 14; action Club: +4, 5 bludgeoning"


class Fight(MappedTable):
    """Ada, with two foes next to her. The d20s show `d20s` and then 10, and other dice 3."""

    def __init__(self, *items, hero="", strength=16, foe="", style="2024", surprised=None, d20s=()):
        super().__init__(floor(8, 4), "d20", self.roll, style=style)
        self.table.controller, self.d20s = Controller.GM, list(d20s)
        self.put("Ada", "B2", PARTY, f"{HERO}; str {strength}; {hero}")
        self.table.set_items(self["Ada"], tuple(Item(name=name) for name in items))
        building.refresh(self.table, self["Ada"])
        self.put("Orc", "C2", FOES, f"{FOE}; {foe}")
        self.put("Imp", "C3", FOES, f"{FOE}; cr 1/4")
        self.begin(surprised=surprised)

    def roll(self, sides):
        return 3 if sides != 20 else self.d20s.pop(0) if self.d20s else 10

    def use(self, name, *d20s, on="Orc", by="Ada"):
        """Return the HP that the target loses. Each of the d20s must be rolled."""
        if not turns.is_up(self.table, self[by]):
            self.do(turns.hand_to, self[by])
        attack, before, self.d20s = Attack(weapon=name), self[on].sheet.hp, list(d20s)
        if self.table.rules.takes_group(self[by], attack):
            self.do(attacks.attack_group, self[by], [self[on]], attack)
        else:
            self.do(attacks.attack_once, self[by], self[on], attack)
        assert not self.d20s
        return before - self[on].sheet.hp

    def give(self, name, condition):
        effect = effect_text.read(self.table.rules, condition, None)
        self.do(conditions.add, self[name], condition, None, effect)


def master(weapon, *others, **more):
    return Fight(weapon, *others, hero=f"features: {weapon} Mastery", **more)


def test_graze_deals_the_modifier_on_a_miss_and_the_odds_count_it():
    game = master("Greatsword")
    assert game.use("Greatsword", 2) == 3
    forecast = odds.forecast(game.table, game["Ada"], game["Orc"], Attack(weapon="Greatsword"))
    assert forecast.hit == Fraction(12, 20)
    assert forecast.harm["HP"] == Fraction(8 * 3 + 11 * 10 + 17, 20)
    assert Fight("Greatsword").use("Greatsword", 2) == 0


def test_a_written_attack_has_the_mastery_of_its_weapon():
    written = "action Glaive: +7, 9 slashing; action Maul: +7, 9 bludgeoning"
    game = Fight(hero=f"features: Glaive Mastery, Maul Mastery; {written}")
    assert game.use("Glaive", 2) == 3
    game.use("Maul", 10, 12)
    assert game["Orc"].has("prone")


@pytest.mark.parametrize(("save", "falls"), [(12, True), (13, False)])
def test_topple_calls_for_a_save(save, falls):
    game = master("Maul")
    game.use("Maul", 10, save)
    assert game["Orc"].has("prone") == falls


@pytest.mark.parametrize(("size", "square"), [("medium", "E2"), ("huge", "C2")])
def test_push_moves_what_is_large_or_smaller(size, square):
    game = master("Greatclub", foe=f"size {size}")
    game.use("Greatclub")
    assert game.at("Orc") == square


def test_sap_hinders_one_attack():
    game = master("Mace")
    game.use("Mace")
    assert game.use("Club", 18, 2, on="Ada", by="Orc") == 0
    assert not game["Orc"].has("sapped")


def test_vex_helps_the_next_attack_on_that_foe_if_it_was_hurt():
    game = master("Rapier")
    game.use("Rapier")
    assert game.use("Rapier", 2, on="Imp") == 0
    assert game.use("Rapier", 2, 18) == 6
    unhurt = master("Rapier", foe="immune piercing")
    unhurt.use("Rapier")
    assert not unhurt["Orc"].conditions


def test_slow_takes_ten_feet_however_often_it_hits():
    game = master("Club")
    game.use("Club")
    game.use("Club")
    assert game.table.rules.speed(game["Orc"]) == 20


def test_cleave_is_one_attack_on_a_second_foe_without_the_modifier():
    game = master("Greataxe")
    game.use("Greataxe", 2)
    with pytest.raises(Refused, match="has hit with"):
        game.use("Cleave", on="Imp")
    game.use("Greataxe")
    with pytest.raises(Refused, match="beside its last target"):
        game.use("Cleave")
    assert game.use("Cleave", on="Imp") == 3


def test_the_bot_cleaves_and_nicks():
    for game, lost in ((master("Greataxe"), 6 + 3), (master("Scimitar", "Shortsword"), 6 + 3)):
        game.do(turns.hand_to, game["Ada"])
        game.do(turn.take_turn, game["Ada"], Orders(style="smart"))
        assert 200 - game["Orc"].sheet.hp - game["Imp"].sheet.hp == lost


def test_nick_leaves_the_bonus_action():
    game = master("Scimitar", "Shortsword")
    game.use("Shortsword")
    assert game.use("Off-hand Scimitar") == 3
    assert economy.left(game.table, game["Ada"], "bonus action")


def test_surprise_is_disadvantage_on_initiative_and_nothing_more():
    game = Fight(surprised=PARTY, d20s=(20, 15, 5, 4))
    assert game.table.fight.order[0].rank[0] == 15 + 2
    assert list(game.up) == ["Ada"]
    game.give("Ada", "surprised")
    assert not turns.is_out(game.table, game["Ada"])


def test_a_grapple_is_a_save_and_hinders_attacks_on_others():
    game = Fight(foe="dex 12")
    game.use("Grapple", 12)
    assert not game["Orc"].has("grappled")
    game.use("Grapple", 11)
    assert game.use("Club", 18, on="Ada", by="Orc") == 5
    assert game.use("Club", 18, 2, on="Imp", by="Orc") == 0
    game.use("Escape", 12, by="Orc")
    assert not game["Orc"].has("grappled")


def test_exhaustion_takes_two_and_five_feet_for_each_level():
    game = Fight()
    game.give("Ada", "exhaustion 4")
    for test in ("con", "con save", "wis save"):
        plain = Fight()
        totals = [checks.check(g.table, g["Ada"], Check(ability=test)).total for g in (plain, game)]
        assert totals[0] - totals[1] == 8
    assert (game.table.rules.speed(game["Ada"]), game["Ada"].sheet.hp) == (10, 50)


def test_a_hit_on_the_petrified_is_not_critical():
    game = Fight("Mace")
    game.give("Orc", "petrified")
    assert game.use("Mace") == 3


def test_one_slot_a_turn_leaves_room_for_what_takes_none():
    game = Fight(hero="slots 3; spells: Shield of Faith, Inflict Wounds, Magic Missile (at will)")
    game.use("Shield of Faith", on="Ada")
    with pytest.raises(Refused, match="Only one spell slot"):
        game.use("Inflict Wounds")
    assert game.use("Magic Missile") == 12


@pytest.mark.parametrize("style", ["2024", "5e"])
@pytest.mark.parametrize(
    ("spell", "again"),
    [
        ("Spiritual Weapon", "Spiritual Strike"),
        ("Arcane Sword", "Sword Strike"),
        ("Arcane Hand", "Clenched Fist"),
    ],
)
def test_a_foe_next_to_the_caster_does_not_hinder_a_conjured_weapon(style, spell, again):
    game = Fight(hero=f"spells {spell} (at will)", style=style)
    for name in (spell, again):
        assert game.use(name, 18)
        assert "disadvantage" not in game.told()


@pytest.mark.parametrize(("face", "attackers"), [(2, ["Orc", "Imp"]), (18, ["Imp"])])
def test_the_shocked_make_no_opportunity_attack_but_keep_their_reaction(face, attackers):
    game = Fight(hero="spells Shocking Grasp")
    game.use("Shocking Grasp", face)
    for name in ("Orc", "Imp"):
        always = {"opportunity attack": "auto"}
        game.table.set_sheet(game[name], replace(game[name].sheet, reactions=always))
    assert economy.can_react(game.table, game["Orc"])
    game.move("Ada", "A2")
    assert [n for n in ("Orc", "Imp") if f"{n} makes an opportunity" in game.told()] == attackers


def test_healing_the_chilled_is_refused_for_that_reason():
    game = Fight(hero="spells Chill Touch, Healing Word (at will); action Salve: heals 5")
    game.put("Bo", "A2", PARTY, HERO)
    game.use("Chill Touch", 18, on="Bo")
    with pytest.raises(Refused, match="Bo cannot regain HP"):
        game.use("Healing Word", on="Bo")
    with pytest.raises(Refused, match="Bo cannot regain HP"):
        game.do(actions.heal_each, game["Ada"], [game["Bo"]], Heal(means="Salve"))


@pytest.mark.parametrize(("style", "spent"), [("2024", "bonus action"), ("5e", "action")])
def test_what_a_potion_takes(style, spent):
    game = Fight("Potion of Heroism", style=style)
    game.use("Potion of Heroism", on="Ada")
    costs = ("action", "bonus action")
    assert [cost for cost in costs if not economy.left(game.table, game["Ada"], cost)] == [spent]


def test_heroic_inspiration_rerolls_one_failure():
    game = Fight("Mace")
    game.give("Ada", "heroic inspiration")
    assert game.use("Mace", 1, 20) == 9
    assert game.use("Mace", 2) == 0
    for test in ("athletics", "wis save"):
        game.give("Ada", "heroic inspiration")
        game.d20s = [2, 19]
        assert checks.check(game.table, game["Ada"], Check(ability=test, difficulty=15)).passed
        assert not game["Ada"].conditions


def test_hiding_needs_fifteen():
    game = Fight()
    for face, is_hidden in ((12, False), (13, True)):
        game.use("Hide", face, on="Ada")
        assert game["Ada"].has("hiding") == is_hidden


def test_casting_a_spell_ends_hiding():
    game = Fight(hero="spells Guidance")
    game.give("Ada", "hiding")
    game.use("Guidance (arcana)", on="Ada")
    assert not game["Ada"].has("hiding")


def test_a_heavy_weapon_needs_strength_and_not_size():
    assert Fight("Maul", strength=12).use("Maul", 18, 2) == 0
    assert Fight("Maul", hero="size small").use("Maul", 18) == 9


def test_a_shield_does_nothing_for_the_untrained():
    shield = [Item(name="Shield", kind="shield", equipped=True)]
    stats = building.derive({CLASS: "wizard 1", "dex": 10, "edition": "2024"}, shield).stats
    assert stats["ac"] == 10
    assert "action Bearing Shield" not in stats


def test_the_dc_to_concentrate_stops_at_thirty():
    assert [concentration_dc(Fight(style=s).table, 90) for s in ("2024", "5e")] == [30, 45]


def test_a_hit_die_heals_at_least_one_and_a_long_rest_gives_all_back():
    game = MappedTable(floor(2, 2), "d20", style="2024")
    ada = game.create("Ada", "class fighter 4; hp 30; con 3")
    game.table.set_sheet(ada, replace(ada.sheet, hp=5))
    game.do(rest.take, [game["Ada"]], "short")
    for _ in range(4):
        game.do(hit_dice.spend, game["Ada"])
    assert game["Ada"].sheet.hp == 9
    game.do(rest.take, [game["Ada"]], "long")
    assert not game["Ada"].sheet.used


@pytest.mark.parametrize(
    ("cr", "verdict"), [("1/8", "of moderate difficulty"), ("1/4", "high"), ("1/2", "over budget")]
)
def test_difficulty_is_a_budget_with_no_multiplier(cr, verdict):
    assert verdict in difficulty.rating(Fight(foe=f"cr {cr}").table)


def test_every_item_that_changed_can_be_read():
    older, figures = catalog.every(""), numbers.of({})
    for name, ware in catalog.every("2024").items():
        if replace(ware, edition="") != older.get(name):
            assert all(does.read(text) for _, text, _ in powers.actions(ware, figures))
            assert not ware.gives or does.read(powers.passive(name, ware.gives))
            assert not ware.on_hit or does.read(f"+1, 1d4 slashing, {ware.on_hit}")
        assert bool(ware.mastery) == (ware.kind == catalog.WEAPON), name


def caster(spell, **more):
    return Fight(hero=f"class wizard 9; int 16; spells: {spell}", **more)


@pytest.mark.parametrize("style", ["5e", "2024"])
@pytest.mark.parametrize("spell", ["Magic Missile", "Blindness/Deafness", "Blight"])
@pytest.mark.parametrize(("who", "condition"), [("Orc", "invisible"), ("Ada", "blinded")])
def test_a_spell_that_needs_sight_refuses_an_unseen_target(style, spell, who, condition):
    game = caster(spell, style=style)
    game.give(who, condition)
    before = game["Ada"].sheet
    with pytest.raises(Refused, match="only if target is in sight"):
        game.use(spell)
    assert game["Ada"].sheet == before


@pytest.mark.parametrize("style", ["5e", "2024"])
def test_a_spell_attack_needs_no_sight_and_the_blind_can_heal_themselves(style):
    game = caster("Fire Bolt, Healing Word", style=style)
    game.use("Club", 19, on="Ada", by="Orc")
    game.give("Ada", "blinded")
    assert game.use("Fire Bolt", 19, 19) == 6
    assert game.use("Healing Word", on="Ada") < 0


def test_blindsight_finds_the_invisible_for_a_spell():
    game = Fight(
        hero="class wizard 9; int 16; spells: Blight; "
        "action Senses: passive, gives senses (blindsight 10)"
    )
    game.give("Orc", "invisible")
    assert game.use("Blight", 2) == 24


def test_telekinesis_holds_its_target_for_a_turn_and_not_for_ten_minutes():
    game = caster("Telekinesis")
    game.use("Telekinesis", 2)
    (held,) = game["Orc"].conditions
    assert (held.name, held.rounds, held.cause.until) == ("restrained", None, "giver next ends")
