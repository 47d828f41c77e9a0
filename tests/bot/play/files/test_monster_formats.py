"""One monster, as each of the programs that d20 games import from would save it."""

import json

import pytest

from turnkeeper.play.files import bestiary_files
from turnkeeper.play.files.progress import Progress
from turnkeeper.play.files.statblocks import BadCells
from turnkeeper_rules.catalog import RULESETS

D20 = RULESETS["d20"]
BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage."
SPIT = (
    "Each creature in a 15-foot cone must make a DC 12 Dexterity saving throw, taking 7 (2d6) "
    "acid damage on a failed save, or half as much damage on a successful one."
)
WARD = "bludgeoning, piercing, and slashing from nonmagical attacks"
ACTIONS = [{"name": "Bite", "desc": BITE}, {"name": "Spit (Recharge 5-6)", "desc": SPIT}]
NEWT = {
    "hp": 22,
    "ac": 13,
    "speed": 25,
    "size": "small",
    "str": 16,
    "con save": 4,
    "stealth": 3,
    "resist": "bludgeoning, piercing, slashing from nonmagical",
    "action Bite": "+5, 1d8+3 piercing",
    "action Spit": "DC 12 dex, 2d6 acid, half, cone 15, recharge 5",
}
BASICS = {"name": "Newt", "size": "Small", "hit_points": 22, "armor_class": 13}
OPEN5E = {
    **BASICS,
    "slug": "newt",
    "strength": 16,
    "constitution_save": 4,
    "speed_json": '{"walk": 25}',
    "skills_json": '{"stealth": 3}',
    "damage_resistances": WARD,
    "actions_json": json.dumps(ACTIONS),
    "reactions_json": "null",
}
OPEN5E_V2 = {
    **BASICS,
    "size": {"name": "Small", "key": "small"},
    "ability_scores": {"strength": 16},
    "saving_throws": {"constitution": 4},
    "skill_bonuses": {"stealth": 3},
    "speed": {"walk": 25, "unit": "feet"},
    "resistances_and_immunities": {
        "damage_resistances": [{"name": "Piercing", "key": "piercing"}],
        "damage_resistances_display": WARD,
    },
    "actions": [
        ACTIONS[0],
        {"name": "Spit", "desc": SPIT, "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}},
    ],
}
INITIATIVE = {
    "Name": "Newt",
    "Type": "Small beast, unaligned",
    "HP": {"Value": 22, "Notes": "(4d6+8)"},
    "AC": {"Value": 13, "Notes": ""},
    "Speed": ["25 ft."],
    "Abilities": {"Str": 16},
    "Saves": [{"Name": "Con", "Modifier": 4}],
    "Skills": [{"Name": "Stealth", "Modifier": 3}],
    "DamageResistances": [WARD],
    "Actions": [
        {"Name": "Bite", "Content": BITE},
        {"Name": "Spit", "Content": SPIT, "Usage": "Recharge 5-6"},
    ],
}
WEAPON_DAMAGE = ["bludgeoning", "piercing", "slashing"]
TOOLS = {
    "name": "Newt",
    "size": ["S"],
    "ac": [{"ac": 13, "from": ["{@item hide armor|phb}"]}],
    "hp": {"average": 22, "formula": "4d6 + 8"},
    "speed": {"walk": 25, "canHover": True},
    "str": 16,
    "save": {"con": "+4"},
    "skill": {"stealth": "+3"},
    "resist": [{"resist": WEAPON_DAMAGE, "note": "from nonmagical attacks"}],
    "spellcasting": [{"name": "Spells", "daily": {"1e": ["{@spell fog cloud|XPHB}"]}}],
    "action": [
        {
            "name": "Bite",
            "entries": ["{@atk mw} {@hit 5} to hit. {@h}7 ({@damage 1d8 + 3}) piercing damage."],
        },
        {
            "name": "Spit {@recharge 5}",
            "entries": [
                "{@actSave dex} {@dc 12}, each creature in a 15-foot {@variantrule C|X|Cone}.",
                {"entries": ["{@actSaveFail} 7 ({@damage 2d6}) Acid damage."]},
                "{@actSaveSuccess} Half damage.",
            ],
        },
    ],
}
ACTOR = {
    "abilities": {
        "str": {"value": 16},
        "dex": {"value": 12},
        "con": {"value": 14, "proficient": 1},
    },
    "attributes": {"ac": {"calc": "default"}, "hp": {"formula": "4d6+8"}, "movement": {"walk": 25}},
    "details": {"cr": 0.5},
    "skills": {"ste": {"value": 1, "ability": "dex"}},
    "traits": {"size": "sm", "dr": {"value": WEAPON_DAMAGE, "bypasses": ["mgc"]}},
}
USE = {"activation": {"type": "action"}}
HIDE = {"equipped": True, "armor": {"value": 12, "type": "medium"}}
NEW_ITEMS = {
    "Bite": {
        "description": {"value": "<p>[[/attack extended]]. [[/damage average extended]].</p>"},
        "damage": {"base": {"number": 1, "denomination": 8, "types": ["piercing"]}},
        "activities": {"a": {**USE, "type": "attack", "damage": {"includeBase": True}}},
    },
    "Spit": {
        "description": {
            "value": "<p><em>Dexterity Saving Throw:</em> DC [[lookup @save.dc.value activity=b]], "
            "each creature in a [[lookup @target.template.size activity=b]]-foot Cone.</p>"
            "<p>Failure: [[/damage average]] damage.</p><p>Success: Half damage.</p>"
        },
        "uses": {"max": "1", "recovery": [{"period": "recharge", "formula": "5"}]},
        "activities": {
            "b": {
                **USE,
                "type": "save",
                "save": {"ability": ["dex"], "dc": {"calculation": "con", "formula": "10"}},
                "target": {"template": {"size": "15"}},
                "damage": {"parts": [{"number": 2, "denomination": 6, "types": ["acid"]}]},
            }
        },
    },
}
OLD_ITEMS = {
    "Bite": {**USE, "actionType": "mwak", "damage": {"parts": [["1d8 + @mod", "piercing"]]}},
    "Spit": {**USE, "description": {"value": f"<p>{SPIT}</p>"}, "recharge": {"value": 5}},
}


def actor(key, features):
    items = [{"name": name, "type": "feat", key: fields} for name, fields in features.items()]
    return {"name": "Newt", key: ACTOR, "items": [*items, {"type": "equipment", key: HIDE}]}


SCORES = "|STR|DEX|CON|INT|WIS|CHA|\n|:-:|:-:|:-:|:-:|:-:|:-:|\n|16 (+3)" + "|12 (+1)" * 5 + "|"
BREW = f"""## Newt
*Small beast, unaligned*
___
**Armor Class** :: 13
**Hit Points** :: 22 (4d6 + 8)
**Speed** :: 25 ft.
___
{SCORES}
**Saving Throws** :: Con +4
**Skills** :: Stealth +3
**Damage Resistances** :: {WARD}
**Challenge** :: 1/2 (100 XP)
### Actions
***Bite.*** {BITE}
:
***Spit (Recharge 5-6).*** {SPIT}"""
MARKDOWN = BREW.replace(" ::", "")
PLAIN = MARKDOWN.replace("*", "").replace("#", "").replace("___\n", "")
HTML_SCORES = (
    "<table><tr><th>STR</th><th>DEX</th><th>CON</th><th>INT</th><th>WIS</th><th>CHA</th></tr>\n"
    f"<tr><td>16&nbsp;(+3)</td>{'<td>12 (+1)</td>' * 5}</tr></table>"
)
FILES = {
    "Open5e's API": {"count": 1, "next": None, "results": [OPEN5E]},
    "Open5e's second API": OPEN5E_V2,
    "a stray key": {"format": "json", "results": [{**OPEN5E, "creature": 4, "armor": "hide"}]},
    "a long description": [{**OPEN5E, **{f"lore {n}": "Wet. " * 900 for n in range(70)}}],
    "Improved Initiative": INITIATIVE,
    "its settings": {"Settings": "{}", "ImprovedInitiative.Creatures.a1": json.dumps(INITIATIVE)},
    "5e.tools": {"_meta": {}, "monster": [TOOLS], "spell": [{"name": "Fog"}]},
    "Foundry": actor("system", NEW_ITEMS),
    "old Foundry": actor("data", OLD_ITEMS),
    "Homebrewery": f"# Marsh\n{{{{monster,frame\n{BREW}\n}}}}\n\\page\nIts pool does 9d6 damage.",
    "old Homebrewery": "___\n> " + MARKDOWN.replace("\n", "\n> ") + "\n\nIts pool does 9d6 damage.",
    "HTML": MARKDOWN.replace("\n", "<br>\n").replace(SCORES.replace("\n", "<br>\n"), HTML_SCORES),
    "a PDF": PLAIN.replace("\nHit Points ", "HitPoints").replace("\nSkills", "Skills"),
    "a scan": PLAIN.replace("Armor", "Arrnor").replace("Points", "Poinls").replace("nonm", "non m"),
}


def read(file, progress=None):
    text = file if isinstance(file, str) else json.dumps(file)
    found = bestiary_files.read(D20, text.encode(), progress)
    return {block.name: block.stats for block in found.blocks}


@pytest.mark.parametrize("kind", FILES)
def test_each_format_gives_the_same_monster(kind):
    [(name, stats)] = read(FILES[kind]).items()
    assert name == "Newt"
    assert {stat: stats.get(stat) for stat in NEWT} == NEWT
    assert "9d6" not in str(stats)


def test_a_text_is_split_at_each_name_and_counted():
    text = "\n\n".join(PLAIN.replace("Newt", name) for name in ("Eft", "Huge Eft", "Olm"))
    found = read(text, progress := Progress())
    assert [*found] == ["Eft", "Huge Eft", "Olm"]
    assert found["Eft"] == found["Olm"]
    assert progress.words == "Checking 3 of 3…"


def test_an_object_in_a_trait_is_not_a_block():
    text = PLAIN.replace(" Actions\n", "Egg. It guards one.\nThe egg has AC 9, HP 2.\nActions\n")
    assert read(text)["Newt"]["action Bite"] == NEWT["action Bite"]


def test_an_old_school_description_gives_no_stats():
    prose = "Out of the water they are slow and soft, with AC 11."
    found = read(f"Eft\nArmor Class: 15\nHit Dice: 2\n\n{prose}\n\nOlm: AC 7 [12], HD 1")
    assert [(name, stats["ac"]) for name, stats in found.items()] == [("Eft", 15), ("Olm", 12)]
    assert found["Eft"]["note Description"] == prose


def test_a_bad_entry_is_named_and_the_rest_are_offered():
    with pytest.raises(BadCells) as bad:
        read([{"name": "Eft", "_copy": {"name": "Newt"}}, None, TOOLS])
    assert "Entry 1 (“Eft”): It is only a list of changes to Newt" in bad.value.faults[0]
    assert "Entry 2 of that list is not an object" in bad.value.faults[1]
    assert [block.name for block in bad.value.good.blocks] == ["Newt"]
