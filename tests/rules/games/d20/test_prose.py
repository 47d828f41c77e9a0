"""Actions in the words of books other than the SRD."""

import pytest

from tests.rules.games.d20.test_effects import party, use
from tests.rules.games.d20.test_fights import attack, borne_by
from turnkeeper_rules.games.d20.reading.stat_list import STATS

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: "
CONE = (
    "The imp spits fire in a 15-foot cone. "
    "Each creature in the area makes a DC 13 Constitution saving throw"
)
CLAW = f"Frost Claw. {HIT}5 (1d6 + 2) slashing damage.\nHorn. {HIT}4 (1d8) piercing damage."


def read(*features):
    return STATS.parse("Armor Class 12\nHit Points 9\nActions\n" + "\n".join(features))


@pytest.mark.parametrize(
    ("words", "does"),
    [
        (
            f"{HIT}8 (1d8 + 4) slashing damage and 3 (1d6) cold damage.",
            "+5, 1d8+4 slashing plus 1d6 cold",
        ),
        (
            f"{HIT}8 (1d8 + 4) slashing plus 3 (1d6) acid damage.",
            "+5, 1d8+4 slashing plus 1d6 acid",
        ),
        (f"{HIT.replace('Hit: ', '')}8 (1d8 + 4) slashing damage.", "+5, 1d8+4 slashing"),
        (f"{HIT}8 (1d8 + 4)", "+5, 1d8+4"),
        (f"{HIT.replace('Attack:', 'Attack')}1 piercing damage.", "+5, 1 piercing"),
        (
            f"{HIT}4 (1d8) piercing damage, and the target is grappled (escape DC 13). "
            "Until this grapple ends, the target is restrained.",
            "+5, 1d8 piercing, grappled and restrained, escape DC 13",
        ),
        (
            f"{HIT}4 (1d8) piercing damage. If the target is Large or smaller, it makes a "
            "DC 12 Strength save. On a failure, it is pushed 10 feet away and knocked prone.",
            "+5, 1d8 piercing, DC 12 str, prone, pushes 10, if large or smaller",
        ),
        (
            f"{CONE}. On a failure, it takes 18 (4d8) thunder damage and is deafened. "
            "On a success, it takes half.",
            "DC 13 con, 4d8 thunder, deafened, half, cone 15",
        ),
        (
            f"{CONE}, taking 7 (2d6) fire damage and falling prone on a failure, or taking half "
            "damage on a success.",
            "DC 13 con, 2d6 fire, prone, half, cone 15",
        ),
        (
            "Dexterity Saving Throw: DC 14, each creature in a 30-foot Cone. Failure: 7 (2d6) Cold "
            "damage, and the target has the Blinded and Poisoned conditions until the end of its "
            "next turn. Success: Half damage.",
            "DC 14 dex, 2d6 cold, blinded and poisoned until end of its next turn, half, cone 30",
        ),
    ],
)
def test_these_are_read_whole(words, does):
    stats = read(f"Strike. {words}")
    assert (stats["action Strike"], stats.get("note Strike")) == (does, None)


@pytest.mark.parametrize(
    ("words", "does"),
    [
        (f"{HIT}4 (1d8) piercing or slashing damage.", "+5, 1d8 piercing"),
        (f"{HIT}4 (1d8) fire damage plus 7 (2d6) cold damage if it is dark.", "+5, 1d8 fire"),
        (f"{HIT}4 (1d8) fire damage, or 9 (2d8) fire damage while enlarged.", "+5, 1d8 fire"),
        (f"{HIT}4 (1d8) fire damage plus 3 (1d6) ongoing fire damage.", "+5, 1d8 fire"),
        (f"{HIT}4 (1d8) fire damage, and the imp takes 3 (1d6) acid damage.", "+5, 1d8 fire"),
        (
            f"{HIT}4 (1d8) fire damage. If the target lies, it must make a DC 10 Wisdom saving "
            "throw. On a failure, it takes 7 (2d6) psychic damage.",
            "+5, 1d8 fire",
        ),
        (
            f"{CONE}. On a failure, it is restrained. It repeats the saving throw a day later. "
            "On a failure, it is petrified.",
            "DC 13 con, restrained, cone 15",
        ),
        (
            f"{CONE} or is poisoned. If it fails by 5 or more, it is also unconscious.",
            "DC 13 con, poisoned, cone 15",
        ),
    ],
)
def test_what_is_in_doubt_is_left_to_the_gm(words, does):
    stats = read(f"Strike. {words}")
    assert (stats["action Strike"], stats["note Strike"]) == (does, words)


@pytest.mark.parametrize(
    ("whom", "needs_sight"), [("it can see", True), ("that can see it", False)]
)
def test_a_gaze_needs_sight_only_if_the_gazer_must_see(whom, needs_sight):
    stats = read(
        f"Glare. The imp targets one creature {whom} within 30 feet. The target must succeed on "
        "a DC 12 Wisdom saving throw or be frightened for 1 minute."
    )
    assert ("if target is in sight" in stats["action Glare"]) == needs_sight


@pytest.mark.parametrize(
    ("dice", "read_as", "remark"),
    [
        ("9 (2dB)", "2d8", "was read as 2d8"),
        ("7 (ldl0 + 2)", "1d10+2", "was read as 1d10+2"),
        ("9 (2d?)", "9", "the printed 9"),
    ],
)
def test_a_scanners_slip_is_mended_with_a_remark(dice, read_as, remark):
    stats = read(f"Strike. {HIT}{dice} fire damage.")
    assert stats["action Strike"] == f"+5, {read_as} fire"
    assert remark in stats["note Assumed"]


@pytest.mark.parametrize(
    ("words", "does"),
    [
        ("The imp attacks twice with its horn.", "2 Horn"),
        ("The imp attacks once with its horn and twice with its claws.", "Horn + 2 Frost Claw"),
        ("The imp makes two claw attacks.", "2 Frost Claw"),
        ("The imp makes a horn attack and a claw attack.", "Horn + Frost Claw"),
        (
            "The imp attacks three times with its horn, or uses Frost Claw twice.",
            "3 Horn or 2 Frost Claw",
        ),
        (
            "The imp makes two attacks, using Horn or Frost Claw in any combination.",
            "2 Horn or 2 Frost Claw",
        ),
    ],
)
def test_multiattacks(words, does):
    stats = read(f"Multiattack. {words}", CLAW)
    assert (stats["action Multiattack"], stats.get("note Multiattack")) == (does, None)


@pytest.mark.parametrize(
    ("heading", "limit"),
    [
        ("Spit (Recharge 6; Bear Form Only).", "recharge 6"),
        ("Spit. (2/Day).", "2 per long rest"),
        ("Spit (1/Day, While Bloodied).", "1 per long rest"),
        ("Spit (Recharges after a Short or Long Rest).", "1 per short rest"),
    ],
)
def test_a_limit_is_found_among_other_words(heading, limit):
    stats = read(f"{heading} {CONE}, taking 7 (2d6) fire damage on a failure.")
    [does] = (text for name, text in stats.items() if name.startswith("action Spit"))
    assert does.endswith(limit)


def test_a_condition_that_comes_with_a_grapple_ends_with_it():
    game = party(ada={"Coil": "+9, 1 bludgeoning, grappled and restrained, escape DC 5"})
    attack(game, 15, weapon="Coil")
    assert borne_by(game, "Ogre") == ["grappled", "restrained"]
    use(game, "Escape", "Ogre", by="Ogre", faces=[15])
    assert borne_by(game, "Ogre") == []


@pytest.mark.parametrize(("size", "borne"), [("small", []), ("large", ["prone"])])
def test_a_rider_can_be_for_some_sizes(size, borne):
    game = party(ada={"Trip": f"+9, 1 bludgeoning, prone, if {size} or smaller"})
    assert attack(game, 15, weapon="Trip") == 29
    assert borne_by(game, "Ogre") == borne
