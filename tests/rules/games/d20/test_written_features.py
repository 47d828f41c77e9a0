"""Well-known spells and features, as their players would write them."""

from dataclasses import replace

import pytest

from tests.rules.games.d20.test_effects import DARTS, end_turns, on_map, party, use
from tests.rules.games.d20.test_fights import attack, borne_by
from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.games.d20.actions import does, offering
from turnkeeper_rules.refusal import Refused

MARK = "bonus action, gives marked (+1d6 damage from me) for 1 hour, concentration"
OUTLINE = "DC 14 dex, cube 20, range 60, gives outlined (advantage against it), concentration"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("attacks against it have advantage", "advantage against it"),
        ("advantage on melee attacks", "advantage on attacks if melee"),
        ("+2 melee damage", "+2 to damage if melee"),
        ("+2 to ranged attacks", "+2 attacks if ranged"),
        ("takes +1d6 damage", "+1d6 damage against it"),
        ("+1d6 necrotic damage from me", "+1d6 necrotic damage against it if from giver"),
        ("takes +1d6 damage from the caster", "+1d6 damage against it if from giver"),
    ],
)
def test_an_effect_has_several_spellings(typed, meant):
    assert str(does.read(f"gives charm ({typed})")) == f"gives charm ({meant})"
    assert does.read(f"gives charm ({typed})") == does.read(f"gives charm ({meant})")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("reaction when hit, half damage", "reaction when hit, halves"),
        ("free, self, extra action", "no action, self, extra action"),
        ("regain 1d10+5 hp, 1st level", "heals 1d10+5, level 1"),
        ("DC 14 wis, paralyzed until it saves", "DC 14 wis, paralyzed, save ends"),
        ("when a creature casts a spell, counters", "when a spell is cast, counters up to level 3"),
    ],
)
def test_a_clause_has_several_spellings(typed, meant):
    assert str(does.read(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("gives marked (+1d6 to damage), concentration", r"marked \(\+1d6 damage from me\)"),
        ("gives hexed (+1d6 necrotic damage)", "the damage that the target deals"),
        ("gives armored (AC 13)", "not the new total"),
        ("gives raging (+2 weapon damage)", r"Write it like .*\+2 to damage"),
        ("heals 1d10, sparkles, 1 per short rest", "“sparkles” in an action"),
        ("bonus action, Disengage", "write “self, gives disengaged until end of turn”"),
    ],
)
def test_a_refusal_says_what_to_write(typed, advice):
    with pytest.raises(Refused, match=advice):
        party(ada={"Feature": typed})


@pytest.mark.parametrize(
    ("text", "is_for_foes"),
    [
        ("gives hasted (+2 AC, double speed, extra action)", False),
        ("gives invisible (ends on attacking)", False),
        ("gives reckless (advantage on melee attacks, advantage against it)", False),
        ("gives marksman (+2 to damage)", False),
        ("gives charmed (ends on damage)", True),
        ("gives slowed (half speed)", True),
        (MARK, True),
    ],
)
def test_a_gift_is_for_foes_only_if_it_hinders(text, is_for_foes):
    assert offering.is_for_foes(does.read(text).compiled()) is is_for_foes


def test_a_mark_adds_only_to_its_givers_hits_on_its_bearer():
    game = party(ada={"Mark": MARK})
    use(game, "Mark", "Ogre")
    assert attack(game, 15, 1, 6) == 30 - 4 - 6
    assert attack(game, 15, 1, on="Orc") == 30 - 4
    end_turns(game, "Ada")
    assert attack(game, 15, 1, by="Bo") == 20 - 4


def test_darts_cannot_be_dodged():
    game = party(ada={"Darts": DARTS}, ogre={"Duck": "reaction when hit, halves"})
    use(game, "Darts", "Ogre", faces=[3, 3, 3])
    assert game["Ogre"].sheet.hp == 30 - 12


@pytest.mark.parametrize(("square", "faces"), [("J6", [1]), ("T12", [])])
def test_concentration_does_not_show_whether_an_area_caught_someone_hidden(square, faces):
    game = on_map(ada={"Outline": OUTLINE}, Ogre=square)
    game.table.put(replace(game["Ogre"], hidden=True))
    use(game, "Outline", at="J6", faces=faces)
    assert borne_by(game, "Ogre") == ["outlined"] * len(faces)
    assert borne_by(game, "Ada") == ["concentrating"]


def test_a_hidden_bearer_does_not_keep_an_area_up():
    game = on_map(ada={"Outline": OUTLINE}, Ogre="J6", Bo="K6")
    game.table.put(replace(game["Ogre"], hidden=True))
    use(game, "Outline", at="J6", faces=[1, 1])
    assert borne_by(game, "Ada") == ["concentrating"]
    conditions.lift(game.table, game["Bo"], "outlined")
    turns.advance(game.table)
    assert borne_by(game, "Ada") == borne_by(game, "Ogre") == []
