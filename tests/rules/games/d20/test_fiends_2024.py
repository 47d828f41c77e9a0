"""The harder fiends, undead and their like of the 2024 edition, by their outcomes."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20.compendium import monsters
from turnkeeper_rules.games.d20.reading.stat_list import STATS
from turnkeeper_rules.refusal import Refused

SPELLS = (
    "action Ray: +15, 8 force, range 60, level 1; "
    "action Blast: DC 30 dex, 8 force, half, range 60, radius 5, level 1"
)


def fight(monster, hero="hp 200", face=10):
    """Every d20 shows `face`, and every other die 2."""
    game = ScriptedTable(RULESETS["d20"], lambda sides: face if sides == 20 else 2, style="2024")
    game.table.controller = Controller.GM
    game.join("Ada", f"ac 10, {hero}")
    game.join("Bo", "hp 200, ac 10")
    game.foe("It", STATS.write(monsters.stats_of(monster, "2024")))
    game.begin()
    return game


def use(game, name, on="Ada", by="It", turn_of=None):
    if not turns.is_up(game.table, game[turn_of or by]):
        game.do(turns.hand_to, game[turn_of or by])
    how = Attack(weapon=name)
    if game.table.rules.takes_group(game[by], how):
        game.do(attacks.attack_group, game[by], [game[on]], how)
    else:
        game.do(attacks.attack_once, game[by], game[on], how)


def next_round(game):
    """Play on until the monster, which is first in the order, starts a turn in a new round."""
    before = game.table.fight.round
    while game.table.fight.round == before:
        game.done()
    assert turns.is_up(game.table, game["It"])


def lost(game, name="Ada"):
    return game[name].sheet.max_hp - game[name].sheet.hp


@pytest.mark.parametrize(
    ("monster", "action", "hero", "damage", "borne"),
    [
        ("Solar", "Slaying Bow", "hp 101", 30, set()),
        ("Incubus", "Nightmare", "hp 21", 8, set()),
        ("Incubus", "Nightmare", "hp 20", 0, {"unconscious"}),
        ("Minotaur of Baphomet", "Gore", "hp 200", 18, {"prone"}),
        ("Minotaur of Baphomet", "Gore", "hp 200, size huge", 12, set()),
        ("Kraken", "Tentacle", "hp 200", 18, {"grappled", "restrained"}),
        ("Water Elemental", "Whelm", "hp 200", 12, {"grappled", "restrained"}),
        ("Water Elemental", "Whelm", "hp 200, str 20", 6, set()),
        ("Water Elemental", "Whelm", "hp 200, size huge", 12, set()),
        ("Lamia", "Corrupting Touch", "hp 200", 6, {"charmed", "poisoned", "cursed"}),
        ("Homunculus", "Bite", "hp 200", 1, {"poisoned"}),
        ("Homunculus", "Bite", "hp 200, con 3", 1, {"poisoned", "unconscious"}),
        ("Werewolf", "Bite", "hp 200", 7, {"cursed"}),
        ("Werewolf", "Bite", "hp 200, type beast", 7, set()),
        ("Chimera", "Multiattack", "hp 200", 32, {"prone"}),
    ],
)
def test_an_action_depends_on_its_target(monster, action, hero, damage, borne):
    game = fight(monster, hero)
    use(game, action)
    assert lost(game) == damage
    assert {held.name for held in game["Ada"].conditions} == borne


@pytest.mark.parametrize(
    ("monster", "action", "hp"), [("Solar", "Slaying Bow", 100), ("Mummy", "Rotting Fist", 11)]
)
def test_some_actions_kill_outright(monster, action, hp):
    game = fight(monster, f"hp {hp}")
    use(game, action)
    assert game["Ada"].has("dead")


def test_a_legendary_action_waits_for_its_users_next_turn():
    game = fight("Lich")
    game.done()
    use(game, "Disrupt Life", turn_of="Ada")
    with pytest.raises(Refused, match="Disrupt Life"):
        use(game, "Disrupt Life", turn_of="Ada")
    next_round(game)
    game.done()
    use(game, "Disrupt Life", turn_of="Ada")
    assert lost(game) == 36


def test_hellfire_is_two_spells_and_no_more():
    game = fight("Pit Fiend")
    use(game, "Hellfire Spellcasting")
    use(game, "Second Fireball")
    assert lost(game) == 40
    with pytest.raises(Refused, match="Second Fireball"):
        use(game, "Second Fireball")


def test_the_spells_of_divine_aid_share_its_uses():
    game = fight("Deva")
    for condition, spell in (("cursed", "Remove Curse"), ("poisoned", "Lesser Restoration")):
        game.do(conditions.give, game["Ada"], Condition(condition))
        use(game, spell)
        assert not game["Ada"].has(condition)
    with pytest.raises(Refused, match="Divine Aid"):
        use(game, "Remove Curse")


@pytest.mark.parametrize(
    ("monster", "spell", "damage"),
    [("Rakshasa", "Ray", 0), ("Rakshasa", "Blast", 4), ("Tarrasque", "Ray", 0)],
)
def test_spells_fail_against_the_proof(monster, spell, damage):
    game = fight(monster, f"hp 200; {SPELLS}")
    use(game, spell, on="It", by="Ada")
    assert lost(game, "It") == damage


def test_a_vampire_drinks_from_whom_it_holds():
    game = fight("Vampire")
    use(game, "Multiattack")
    assert game["Ada"].sheet.max_hp == 194
    with pytest.raises(Refused, match="grappled"):
        use(game, "Bite", on="Bo")


@pytest.mark.parametrize("where", ["in sunlight", "underwater"])
def test_a_vampire_suffers_once_a_round(where):
    game = fight("Vampire Spawn")
    game.do(conditions.give, game["It"], Condition(where))
    next_round(game)
    assert lost(game, "It") == 20


@pytest.mark.parametrize("where", ["underwater", "in snow"])
def test_an_aboleths_mucus_needs_water(where):
    game = fight("Aboleth")
    game.do(conditions.give, game["It"], Condition(where))
    use(game, "Tentacle")
    game.done()
    assert game["Ada"].has("cursed") == (where == "underwater")


def test_a_sphinx_roars_in_order():
    game = fight("Sphinx of Valor")
    for condition in ("frightened", "paralyzed", "prone"):
        assert not game["Ada"].has(condition)
        use(game, "Multiattack")
        assert game["Ada"].has(condition)
