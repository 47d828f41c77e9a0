"""Files that `/campaign import` must refuse, and what it says of each."""

import gzip
import json
from pathlib import Path

import pytest

from turnkeeper.play.files import encoding
from turnkeeper.play.files.campaigns import checking
from turnkeeper_rules.core import limits
from turnkeeper_rules.refusal import Refused

DANCE = (Path(__file__).parents[3] / "fixtures" / "dance.json").read_bytes()


def refusal(data):
    with pytest.raises(Refused) as refused:
        checking.read(data)
    return str(refused.value)


def edited(path, value):
    export = holder = json.loads(DANCE)
    *steps, last = (int(each) if each.isdigit() else each for each in path.split("."))
    for step in steps:
        holder = holder[step]
    holder[last] = value(export) if callable(value) else value
    return json.dumps(export).encode()


def too_many_items(export):
    return export["characters"][0]["items"][:1] * (2 * limits.ITEMS_CARRIED + 1)


def first_id(export):
    return export["characters"][0]["id"]


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("format", 2, "newer format"),
        ("format", True, "no “format” number"),
        ("ruleset", "chess", "this bot plays dance, dummies and d20"),
        ("name", "a\nb", "line break"),
        ("guild", "1", "At guild: this version of the bot has no such field"),
        ("options.damage_percent", -1, "damage_percent takes a whole number"),
        ("options.shooting", "poor", "has no option “shooting”"),
        ("encounters.0.options.deadline", "soon", "not a length of time"),
        ("characters.0.hp", 1, "“hp” is “1”, but it follows from Brak's “sheet”"),
        ("characters.0.sheet.hp", 99, "at most 15 HP"),
        ("characters.0.sheet.hp", "9", "At characters.0.sheet.hp: input should be a valid integer"),
        ("characters.0.sheet.luck", 1, "no such field"),
        ("characters.0.sheet.fumbled", 10**30, "far too large"),
        ("characters.0.name", "MÍRA", "two characters are called"),
        ("characters.0.player", "9" * 19, "At characters.0.player"),
        ("characters.0.portrait", "javascript:alert(1)", "https://"),
        ("characters.0.items.0.kind", "d100", "no kind of item"),
        ("characters.0.items.0.kind", "gear", "At characters.0"),
        ("characters.0.items", too_many_items, "At characters.0.items: there can be at most"),
        ("characters.0.rounds_left", {"cursed": 1}, "condition that is not there"),
        ("retired.0.id", first_id, "same id"),
        ("encounters", [], "is in no fight"),
        ("encounters.0.round", 9, "“round” is “9”"),
        ("encounters.0.to_act", {"Mira": 3}, "Make the two agree"),
        ("encounters.0.fight.members.0", "0" * 16, "not in “characters”"),
        ("encounters.0.fight.members.1", first_id, "joined twice"),
        ("encounters.0.fight.order.0.members", [], "its own place"),
        ("encounters.0.fight.current", ["nobody"], "not in the order"),
        ("encounters.0.fight.spent", {"nobody": 0}, "whose turn it is not"),
        ("encounters.0.fight.round", 0, "round 0 has no turns"),
        ("bestiary.0.stats.kick_ass", "3", "not written as an export writes it"),
        ("bestiary.0.stats.kick_ass", 1000, "At bestiary.0: kick_ass takes"),
        ("log.0.at", -1, "At log.0.at"),
        ("log.0.events.0.kind", "teleported", "no event “teleported”"),
        ("log.0.events.0.data", {}, "At log.0.text: field required"),
        ("log.0.events.0.data.mood", "grim", "At log.0.mood: this version of the bot has no such"),
        ("log", None, "should be a list"),
    ],
)
def test_an_edit_that_play_could_not_have_made(path, value, words):
    assert words in refusal(edited(path, value))


FILES = {
    "cut short": DANCE[:-200],
    "cannot be unpacked": gzip.compress(DANCE)[:-20],
    "not one of Turnkeeper's exports": b"name,kick\n",
    "nested too deep": b'{"a":' + b"[" * 100_000,
    "it is nested too deep": DANCE.replace(b'"hp": 15', b'"hp": ' + b"[" * 280 + b"]" * 280),
    "given twice": DANCE.replace(b'"hp": 15', b'"hp": 1, "hp": 15'),
    "is damaged, or was saved again in an encoding": DANCE.replace(b"Brak", b"Br\xe4k", 1),
    "use /character import": b'{"format": 1, "ruleset": "dance", "characters": []}',
}


@pytest.mark.parametrize("words", FILES)
def test_a_file_that_is_no_export(words):
    assert words in refusal(FILES[words])


def test_unpacking_is_bounded(monkeypatch):
    monkeypatch.setattr(encoding, "UNPACKED_BYTES", encoding.MIB)
    assert "Unpacked, that file is larger" in refusal(gzip.compress(DANCE + b" " * encoding.MIB))


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
def test_an_export_that_an_editor_saved_again(saved_as):
    data = DANCE.decode().replace("\n", "\r\n").encode(saved_as)
    assert checking.read(data).export.name == "The Sunken Crypt"


def test_an_edit_to_both_the_sheet_and_its_summary_is_taken():
    export = json.loads(edited("characters.0.sheet.hp", 4))
    export["characters"][0]["hp"] = 4
    assert checking.read(json.dumps(export).encode()).export.characters[0].sheet.hp == 4


def test_whole_numbers_may_have_a_point():
    [fight] = checking.read(edited("encounters.0.fight.order.0.rank", [15.0])).export.encounters
    assert repr(fight.fight.order[0].rank) == "(15,)"
