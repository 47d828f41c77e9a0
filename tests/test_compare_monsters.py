import json

import pytest

from tools import compare_monsters, monster_sources
from tools.compare_monsters import FOR_THE_GM, RIGHT, SILENT, WRONG

BITE = (
    "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. "
    "Hit: 5 (1d6 + 2) piercing damage plus 2 (1d4) cold damage."
)
LEAP = f"{BITE} If the newt leapt first, the target takes 7 (2d6) thunder damage."
WHOLE = "+4, 1d6+2 piercing plus 1d4 cold"


def newt(text):
    actions = [{"name": "Bite", "desc": text}]
    return json.dumps([{"name": "Newt", "armor_class": 12, "hit_points": 9, "actions": actions}])


def test_a_monster_that_is_imported_rightly_has_no_findings():
    assert compare_monsters.compare_file(newt(BITE).encode()) == {"Newt": []}


@pytest.mark.parametrize(
    ("text", "planted", "verdict", "faults"),
    [
        (BITE, {}, RIGHT, []),
        (BITE, {"hp": 8}, SILENT, ["8, not 9"]),
        (BITE, {"action Bite": "+4, 1d6+2 piercing"}, SILENT, ["lacks damage 1d4 cold"]),
        (BITE, {"action Bite": f"{WHOLE}, recharge 5"}, SILENT, ["adds recharge 5"]),
        (LEAP, {}, SILENT, ["lacks damage 2d6 thunder"]),
        (LEAP, {"note Bite": LEAP}, FOR_THE_GM, ["lacks damage 2d6 thunder"]),
        (
            LEAP,
            {"action Bite": f"{WHOLE} plus 2d6 thunder", "note Bite": LEAP},
            WRONG,
            ["always deals damage 2d6 thunder"],
        ),
    ],
)
def test_a_planted_fault_is_found(text, planted, verdict, faults):
    (source,) = monster_sources.read(newt(text))
    stats = {"hp": 9, "ac": 12, "action Bite": WHOLE, **planted}
    findings = list(compare_monsters.compare(source, stats))
    assert [finding.fault for finding in findings] == faults
    assert compare_monsters.verdict_of(findings) == verdict
