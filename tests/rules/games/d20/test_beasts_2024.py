"""The harder beasts, people, dragons and giants of the 2024 edition, by their outcomes."""

import pytest

from tests.rules.games.d20.test_fights import give
from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20.actions import uses
from turnkeeper_rules.games.d20.compendium import monsters
from turnkeeper_rules.games.d20.reading.stat_list import STATS
from turnkeeper_rules.refusal import Refused

ARMS = "action Club: +7, 8 force; action Bow: +20, 3 piercing, range 100"


def fight(monster, *allies, hero="hp 200", face=10):
    """Every d20 shows `face`, and every other die 2."""
    game = ScriptedTable(RULESETS["d20"], lambda sides: face if sides == 20 else 2, style="2024")
    game.table.controller = Controller.GM
    game.join("Ada", f"{hero}, ac 10; {ARMS}")
    game.join("Bo", "hp 200, ac 10")
    for name, kind in (("It", monster), *zip(allies, allies, strict=True)):
        game.foe(name, STATS.write(monsters.stats_of(kind, "2024")))
    game.begin()
    return game


def use(game, name, on="Ada", by="It", *, in_turn=True):
    if in_turn and not turns.is_up(game.table, game[by]):
        game.do(turns.hand_to, game[by])
    how = Attack(weapon=name)
    if game.table.rules.takes_group(game[by], how):
        game.do(attacks.attack_group, game[by], [game[on]], how)
    else:
        game.do(attacks.attack_once, game[by], game[on], how)
    return game.told()


def next_round(game):
    started = game.table.fight.round
    while game.table.fight.round == started:
        game.done()


def lost(game, name="Ada"):
    return game[name].sheet.max_hp - game[name].sheet.hp


@pytest.mark.parametrize(
    ("monster", "attack", "size", "damage", "falls"),
    [
        ("Wolf", "Bite", "medium", 4, True),
        ("Wolf", "Bite", "large", 4, False),
        ("Boar", "Gore", "medium", 5, True),
        ("Boar", "Gore", "large", 3, False),
        ("Allosaurus", "Claws", "large", 6 + 8, True),
        ("Allosaurus", "Claws", "huge", 6, False),
        ("Goat", "Ram", "medium", 2, False),
    ],
)
def test_a_first_blow_depends_on_the_targets_size(monster, attack, size, damage, falls):
    game = fight(monster, hero=f"hp 200, size {size}")
    use(game, attack)
    assert (lost(game), game["Ada"].has("prone")) == (damage, falls)


def test_a_goblin_hits_harder_with_advantage():
    game = fight("Goblin Warrior")
    game.do(conditions.give, game["Bo"], Condition("restrained"))
    use(game, "Scimitar")
    use(game, "Scimitar", "Bo")
    assert (lost(game), lost(game, "Bo")) == (4, 6)


def test_a_legendary_action_waits_for_the_dragons_next_turn():
    game = fight("Adult Black Dragon")
    game.done()
    use(game, "Cloud of Insects", in_turn=False)
    with pytest.raises(Refused, match="no Cloud of Insects left"):
        use(game, "Cloud of Insects", in_turn=False)
    next_round(game)
    game.done()
    use(game, "Cloud of Insects", in_turn=False)
    assert lost(game) == 2 * 8


@pytest.mark.parametrize(
    ("metal", "breath", "worse"),
    [("Brass", "Sleep", "asleep"), ("Silver", "Paralyzing", "paralyzed")],
)
def test_a_second_failure_against_a_breath_is_worse(metal, breath, worse):
    game = fight(f"Adult {metal} Dragon")
    use(game, f"{breath} Breath")
    assert game["Ada"].has("incapacitated")
    assert not game["Ada"].has(worse)
    next_round(game)
    assert game["Ada"].has(worse)


def test_a_priests_prayers_share_their_uses():
    game = fight("Priest Acolyte")
    use(game, "Bless", "It")
    next_round(game)
    with pytest.raises(Refused, match="no Divine Aid left"):
        use(game, "Healing Word", "It")


def test_a_mage_pays_for_its_shield():
    game = fight("Mage")
    use(game, "Club", "It", "Ada")
    assert (lost(game, "It"), uses.left(game["It"], "Protective Magic")) == (0, 2)


@pytest.mark.parametrize(("face", "damage"), [(10, 8), (2, 0)])
def test_a_pirate_strikes_back_only_after_a_parry(face, damage):
    game = fight("Pirate Captain", face=face)
    use(game, "Club", "It", "Ada")
    assert (lost(game, "It"), lost(game)) == (0, damage)


def test_a_stone_giant_returns_a_harmless_shot():
    game = fight("Stone Giant")
    use(game, "Bow", "It", "Ada")
    assert (lost(game, "It"), lost(game)) == (0, 8)


@pytest.mark.parametrize(("hp", "left"), [(20, 0), (21, 15)])
def test_a_death_glare_fells_only_the_weak(hp, left):
    game = fight("Sea Hag", hero=f"hp {hp}", face=2)
    game.do(conditions.give, game["Ada"], Condition("frightened"))
    use(game, "Death Glare")
    assert game["Ada"].sheet.hp == left


def test_a_toad_with_a_full_belly_cannot_bite():
    game = fight("Giant Toad")
    use(game, "Bite")
    use(game, "Swallow")
    assert game["Ada"].has("swallowed")
    with pytest.raises(Refused, match="unless it has swallowed"):
        use(game, "Bite", "Bo")


def test_a_captains_allies_have_advantage():
    game = fight("Hobgoblin Captain", "Goblin Warrior")
    use(game, "Aura of Authority", "Goblin Warrior")
    use(game, "Scimitar", by="Goblin Warrior")
    assert lost(game) == 6


def test_on_a_map_the_captains_aura_needs_no_gm():
    game = MappedTable(floor(12, 6), "d20", lambda sides: 10 if sides == 20 else 2, style="2024")
    game.put("Ada", "A1", stats="hp 200, ac 10, init +9")
    for name, at in (("Hobgoblin Captain", "C1"), ("Goblin Warrior", "B1")):
        game.put_foe(name, at, stats=STATS.write(monsters.stats_of(name, "2024")))
    game.begin()
    for _ in range(2):
        next_round(game)
    use(game, "Scimitar", by="Goblin Warrior")
    assert lost(game) == 6


@pytest.mark.parametrize(("condition", "burn"), [("prone", 2), ("stunned", 0)])
def test_an_incapacitated_azer_burns_nobody(condition, burn):
    game = MappedTable(floor(12, 6), "d20", lambda sides: 10 if sides == 20 else 2, style="2024")
    game.put("Ada", "A1", stats="hp 200, ac 10, init +9")
    game.put_foe("Azer", "B1", stats=STATS.write(monsters.stats_of("Azer Sentinel", "2024")))
    game.begin()
    next_round(game)
    before = lost(game)
    give(game, "Azer", condition)
    next_round(game)
    assert lost(game) - before == burn
