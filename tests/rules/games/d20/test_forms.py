"""Characters from the fields of D&D Beyond's export and of the official form."""

import pytest

from tests.support.pdf_forms import BEYOND, OFFICIAL, fields
from turnkeeper.play.files import dry_run
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.compendium import known
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.games.d20.stats import CLASS
from turnkeeper_rules.refusal import Refused

READER = RULESET.form_reader


class Imported:
    def __init__(self, *pages, **options):
        self.form = READER.read(fields(*pages))
        self.table, blank = dry_run.create(RULESET, self.form.name, READER.blank, options)
        self.said = "\n".join(READER.apply(self.table, blank, self.form, is_new=True))
        self.creature = self.table.current(blank)
        self.stats, self.own = self.creature.sheet.stats, library.of(self.creature)
        dry_run.check_stats(RULESET, "Ada", RULESET.stats_of(self.creature))

    def listed(self, stat):
        return dict(known.listed(self.stats.get(stat)))


def weapon(name, bonus, damage):
    return {"Wpn Name": name, "Wpn1 AtkBonus": bonus, "Wpn1 Damage": damage}


@pytest.mark.parametrize(
    ("big", "small", "score", "doubt"),
    [
        ("18", "+4", 18, None),
        ("+4", "18", 18, None),
        ("4", "18", 18, None),
        ("−3", "4", 4, None),
        ("18 (+4)", "", 18, None),
        ("18", "+2", 18, "dex has “18” and “+2”, and was read as 18"),
        ("+3", "", 16, "only a modifier to go by, the bot took dex 16"),
        ("high", "", 13, "With no number to read, the bot took dex 13"),
    ],
)
def test_a_score_is_in_either_box(big, small, score, doubt):
    ada = Imported({**OFFICIAL, "DEX": big, "DEXmod ": small})
    assert ada.stats["dex"] == score
    assert doubt in ada.said if doubt else "dex has" not in ada.said


@pytest.mark.parametrize(
    ("typed", "levels", "subclass"),
    [
        ("Life Domain Cleric 11", "cleric 11", "Life Domain"),
        ("Cleric6 Barbarian5", "cleric 6, barbarian 5", "Unknown / Unknown"),
        ("Fighter/Rogue 2/1", "fighter 2, rogue 1", None),
        ("Level 3 Wizard (Evoker)", "wizard 3", "School of Evocation"),
        ("Battle Master Fighter 3 / Thief Rogue 3", "fighter 3, rogue 3", "Battle Master / Thief"),
    ],
)
def test_a_class_as_people_type_it_is_read_and_flagged(typed, levels, subclass):
    ada = Imported({**OFFICIAL, "ClassLevel": typed})
    assert (ada.stats[CLASS], ada.stats.get("subclass")) == (levels, subclass)
    assert f"“{typed}” was read as {levels}." in ada.said


def test_another_subclass_gets_none_of_the_srds_features_even_by_the_same_name():
    text = "=== CLERIC FEATURES ===\n* Divine Domain • PHB\n | {} Domain\n* Divine Strike • PHB"
    life, war = (
        Imported({**BEYOND, "CLASS  LEVEL": "Cleric 8", "FeaturesTraits1": text.format(domain)})
        for domain in ("Life", "War")
    )
    assert {"Divine Strike", "Disciple of Life"} <= life.listed("features").keys()
    assert [*war.listed("features")] == ["Turn Undead", "Own Divine Strike"]
    assert not war.listed("spells")


def test_a_class_outside_the_srd_keeps_what_is_printed():
    page = {"CLASS  LEVEL": "Artificer 3 / Wizard 2", "Arcana": "+6", "ProfBonus": "+3"}
    ada = Imported({**BEYOND, **page, **weapon("Dagger", "+5", "1d4+2 Piercing")})
    assert [ada.stats[stat] for stat in ("level", "ac", "arcana", "prof")] == [5, 12, 6, 3]
    assert ada.own.texts["Dagger"] == "+5, 1d4+2 piercing, reach 5, range 20/60"
    assert ada.creature.sheet.max_hp == 12
    assert "is not made of the SRD's classes alone" in ada.said


def test_printed_numbers_win_and_the_others_follow_the_rules():
    printed = {"ST Strength": "+5", "ST Constitution": "2", "HPMax": "13", "HPCurrent": "9"}
    ada = Imported({**OFFICIAL, **printed, "Check Box 26": "/Yes", "Speed": "25/40"})
    assert (ada.creature.sheet.hp, ada.creature.sheet.max_hp) == (9, 13)
    assert "max_hp 13 (not 12), speed 25 (not 30), con save +2 (not +4)." in ada.said
    assert "“25/40” was read as speed 25." in ada.said
    editing.set_stats(ada.table, ada.creature, {"str": 18})
    stats = ada.table.current(ada.creature).sheet.stats
    assert (stats["str save"], stats["athletics"], stats["con save"]) == (6, 6, 2)


def test_what_a_feature_always_adds_is_not_counted_twice():
    ada = Imported({**BEYOND, "CLASS  LEVEL": "Bard 2", "Stealth ": "+3", "Arcana": "+6"})
    assert ("stealth" in ada.stats, ada.stats["arcana"]) == (False, 5)


@pytest.mark.parametrize(
    ("ac", "worn"), [("18", ["Chain Mail", "Shield"]), ("16", ["Chain Mail"]), ("12", [])]
)
def test_the_armor_that_gives_the_printed_ac_is_worn(ac, worn):
    ada = Imported({**OFFICIAL, "AC": ac, "Equipment": "Chain Mail\nShield, 2 torches"})
    assert [item.name for item in ada.creature.items if item.equipped] == worn
    assert ada.stats["ac"] == int(ac)
    assert "ac" not in ada.creature.sheet.given
    assert "Training" not in ada.said


@pytest.mark.parametrize(
    ("style", "levels", "ac", "added"),
    [
        ("5e", "War Cleric 3", "18", "Heavy Armor Training"),
        ("2024", "Life Domain Cleric 3", "18", "Heavy Armor Training"),
        ("2024", "Wizard 3", "14", "Shield Training"),
    ],
)
def test_armor_that_the_printed_ac_counts_comes_with_its_training(style, levels, ac, added):
    page = {"ClassLevel": levels, "AC": ac, "Equipment": "Chain Mail, Shield"}
    ada = Imported({**OFFICIAL, **page}, style=style)
    assert f"AC {ac} needs {added}, which was added." in ada.said
    assert (ada.stats["ac"], "ac" in ada.creature.sheet.given) == (int(ac), False)
    assert not ada.own.mentions("no spells")


@pytest.mark.parametrize("ac", ["15", ""])
def test_armor_that_nothing_shows_training_for_is_only_carried(ac):
    ada = Imported({**OFFICIAL, "ClassLevel": "Wizard 3", "AC": ac, "Equipment": "Chain Mail"})
    assert "is without Chain Mail" in ada.said
    assert "Training" not in ada.said
    assert not ada.own.mentions("no spells")


@pytest.mark.parametrize(
    ("row", "starts", "doubt"),
    [
        (("Longsword", "+5", "1d8/10+3 s"), "+5, 1d10+3 slashing", "was read as 1d8+3 slashing"),
        (("Mace", "7", "1d6+5"), "+7, 1d6+5 bludgeoning", "Mace +7 1d6+5 (not +5 1d6+3)"),
        (("Longbow", "+4", "1d8+2"), "+4, 1d8+2 piercing", "Arrow ×20 was added"),
        (("Old Spear", "+6", "1d6+4 + 1d4 f"), "+6, 1d6+4 piercing plus 1d4,", "plus 1d4."),
    ],
)
def test_a_printed_attack_works(row, starts, doubt):
    ada = Imported({**OFFICIAL, **weapon(*row)})
    assert ada.own.texts[row[0]].startswith(starts)
    assert doubt in ada.said


def test_an_attack_with_no_figures_is_not_made_up():
    ada = Imported({**OFFICIAL, **weapon("Moonblade", "", "lots")})
    assert "Moonblade" not in ada.own.actions
    assert "The attack “Moonblade lots” was left out" in ada.said


def test_a_carried_weapon_that_gives_no_attack_is_named():
    ada = Imported({**OFFICIAL, "Equipment": "Dagger, Glowing Mace"})
    assert "Not read: an attack for Glowing Mace." in ada.said


def test_a_feat_is_not_the_trait_of_its_name_and_keeps_its_uses():
    text = "=== FEATS ===\n* Lucky • PHB\n | Luck Points: 3 / Long Rest • Special"
    ada = Imported({**BEYOND, "RACE": "Variant Human", "FeaturesTraits1": text})
    assert "Lucky" not in ada.listed("features")
    assert str(ada.own.limits["Luck Points"]) == "3 per long rest"


def test_a_spell_has_the_level_of_the_header_above_it_even_on_an_earlier_page():
    first = {
        "spellHeader0": "=== CANTRIPS ===",
        "spellName0": "Grave Bell",
        "spellSaveHit0": "WIS 13",
        "spellHeader1": "=== 2nd LEVEL ===",
        "spellSlotHeader1": "3 Slots OOO",
        "spellName1": "Melf's Acid Arrow",
    }
    second = {
        "spellName0": "Mind Nail <C>",
        "spellName1": "Misty Step",
        "spellNotes1": "1/LR, V",
        "spellName2": "Misty Step",
        "spellName3": "Hold Person",
        "spellSaveHit3": "WIS 9",
    }
    front = {**BEYOND, "CLASS  LEVEL": "Wizard 3", **weapon("Grave Bell", "", "1d8 Necrotic")}
    ada = Imported(front, first, second)
    assert ada.listed("spells") == {
        "Grave Bell": "homebrew",
        "Acid Arrow": "",
        "Mind Nail": "homebrew",
        "Misty Step": "1 per long rest, or a slot",
        "Hold Person": "cha",
    }
    assert ada.own.texts["Grave Bell"] == "level 0, DC 13 wis, 1d8 necrotic"
    assert ada.own.actions["Mind Nail"].counter == "Slots 2"
    assert ada.stats["slots"] == "4/3"
    assert "No slots of level 1 are printed" in ada.said


def test_the_official_forms_spells_go_by_their_places():
    page = {
        "SlotsTotal 19": ("2", 51, 460),
        "SlotsTotal 21": ("", 240, 630),
        "Spells 1016": ("Gust Song", 40, 600),
        "Spells 1015": ("Magic Misile", 40, 425),
        "Check Box 251": ("/Yes", 32, 425),
        "Spells 1023": ("Sleep (5d8)", 40, 411),
        "Spells 1047": ("Thunder Hop", 229, 425),
    }
    ada = Imported({**OFFICIAL, "ClassLevel": "Warlock 2"}, page)
    assert {spell.entry.name: (spell.level, spell.is_prepared) for spell in ada.own.spells} == {
        "Gust Song": (0, True),
        "Magic Missile": (1, True),
        "Sleep": (1, False),
        "Thunder Hop": (3, False),
    }
    assert (ada.stats.get("slots"), ada.stats["pact slots"]) == (None, "2")


def test_a_sheet_of_2024_keeps_its_printed_uses():
    text = (
        "* Core Wizard Traits • PHB-2024\n* Draconic Ancestry • PHB-2024\n | Brass Dragon •\n"
        "* Breath Weapon • PHB-2024\n | 2 / Long Rest • 1 Action"
    )
    ada = Imported({**BEYOND, "RACE": "Dragonborn", "FeaturesTraits1": text})
    assert ada.form.edition == "2024"
    assert str(ada.own.limits["Brass Dragon Breath"]) == "2 per long rest"
    assert "uses the spells and features of 2014" in ada.said


def test_a_sheet_of_2014_gets_the_spells_of_a_2024_campaign():
    ada = Imported(BEYOND, style="2024")
    assert ada.stats["edition"] == "2024"
    assert "It keeps its printed numbers, and uses the spells and features of 2024" in ada.said


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ({"Text1": "Ada", "Text7": "Wizard"}, "nor the official one of 2024. Send the PDF"),
        ({**OFFICIAL, "CharacterName": ""}, "has no character's name"),
        ({**OFFICIAL, "ClassLevel": "Wizard"}, "class and level says “Wizard”"),
        ({**OFFICIAL, "ClassLevel": "Mystic 2", "HPMax": "2d8"}, "needs max_hp"),
    ],
)
def test_a_form_that_makes_no_character_is_refused(page, reason):
    with pytest.raises(Refused, match=reason):
        Imported(page)
