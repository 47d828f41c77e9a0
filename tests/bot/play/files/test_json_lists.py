"""JSON that is no export, read as a table."""

import json

import pytest

from turnkeeper.play.files import bestiary_files, character_files
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.refusal import Refused

DANCE, DUMMIES = RULESETS["dance"], RULESETS["dummies"]
HAG, NEWT = {"str": 8, "weapon": "Spear"}, {"STR": "3 (-4)", "weapon": None}
LIST = [{"name": "Hag", **HAG}, {"Name": "Newt", **NEWT}]
MONSTERS = {"Hag": {"strength": 8, "weapon": "spear"}, "Newt": {"strength": 3}}


def read(document, rules=DUMMIES):
    found = bestiary_files.read(rules, json.dumps(document).encode())
    return {each.name: each.stats for each in found.blocks}, " ".join(found.remarks)


FORMS = {
    "a list": LIST,
    "inside an object": {"name": "Marsh", "count": 2, "books": [{"name": "A"}], "results": LIST},
    "keyed by name": {"Hag": HAG, "Newt": NEWT},
    "keyed by id": {"m1": LIST[0], "m2": LIST[1]},
    "grouped stats": [{"name": "Hag", "stats": HAG}, {"name": "Newt", "abilityScores": NEWT}],
    "nested values": [
        {"name": "Hag", "str": {"mod": -1, "score": 8}, "weapons": [{"name": "Spear", "hit": 2}]},
        {"name": "Newt", "str": 3.0, "weapons": []},
    ],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_monsters(form):
    assert read(FORMS[form])[0] == MONSTERS


def test_a_code_fence_is_passed_over_and_a_comment_is_pointed_out():
    fenced = f"```json\r\n{json.dumps(LIST)}\r\n```\r\n".encode()
    assert [each.name for each in bestiary_files.read(DUMMIES, fenced).blocks] == [*MONSTERS]
    with pytest.raises(Refused, match=r"At “// Marsh.*the JSON is broken.*comment"):
        bestiary_files.read(DUMMIES, f"// Marsh\n{json.dumps(LIST)}".encode())


def test_one_monster_is_not_mistaken_for_its_attacks():
    found, remarks = read({"name": "Hag", "str": 8, "dex": 9, "actions": [{"name": "Curse"}]})
    assert found == {"Hag": {"strength": 8, "dexterity": 9}}
    assert "left out: “actions”" in remarks


def test_the_other_game_and_characters_come_from_lists_too():
    pip = {"name": "Pip", "ka": 1, "ba": 2, "sa": 3, "tough": True, "gear": ["bow", "9 arrows"]}
    [block] = character_files.read(DANCE, json.dumps([pip]).encode()).members
    assert block.stats == {"kick_ass": 1, "bad_ass": 2, "smart_ass": 3, "tough": 1}
    assert [each.count for each in block.gear] == [None, 9]
    assert read([pip], DANCE)[0] == {"Pip": block.stats}


FAULTS = {
    "Entry 2 (“Elk”), column “str”: strength takes": [LIST[0], {"name": "Elk", "str": "big"}],
    "not “{…}”": [{"name": "Elk", "str": {"low": 1}}],
    "not “?”": [{"name": "Elk", "str": "\ud800"}],
    "Hag is in entry 1 too": [LIST[0], LIST[0]],
    "Entry 2 of that list is not an object": [LIST[0], "Newt"],
    "Entry 1 gives “STR” twice": [{"name": "Elk", "str": 8, "stats": {"STR": 9}}],
    "none of this game's stats": [{"name": "Elk", "url": "elk"}],
    "that says “name”": [],
    "no list of creatures": {"version": 3},
    "2,000 rows": [LIST[0]] * 2001,
    "no “format” number": {"ruleset": "dummies", "bestiary": LIST},
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_refusal_names_the_cause(words):
    with pytest.raises(Refused) as refused:
        read(FAULTS[words])
    assert words in str(refused.value)
