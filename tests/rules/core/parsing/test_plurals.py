import pytest

from turnkeeper_rules.core.parsing.plurals import is_plural, one_of, singular

PAIRS = [
    ("Dagger", "Daggers"),
    ("battleaxe", "battleaxes"),
    ("great axe", "great axes"),
    ("throwing knife", "throwing knives"),
    ("glaive", "glaives"),
    ("pike", "pikes"),
    ("staff", "staffs"),
    ("cutlass", "cutlasses"),
    ("arquebus", "arquebuses"),
    ("torch", "torches"),
    ("bowie", "bowies"),
    ("greave", "greaves"),
    ("nunchaku", "nunchakus"),
    ("yari", "yaris"),
    ("topaz", "topazes"),
    ("domino", "dominoes"),
    ("blade of omen", "blade of omens"),
]


@pytest.mark.parametrize(("one", "many"), PAIRS)
def test_a_plural_is_recognised_and_shown_as_its_singular(one, many):
    assert (is_plural(one), is_plural(many)) == (False, True)
    assert one_of(one) == one_of(many) == one


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *PAIRS,
        ("potion of healing", "Potions of Healing"),
        ("arrow +1", "arrows +1"),
        ("dagger (silver)", "daggers (silver)"),
        ("wizard's hat", "wizards' hats"),
        ("cache", "caches"),
        ("die", "dies"),
        ("die", "dice"),
        ("wolf tooth", "wolf teeth"),
        ("battleax", "battleaxe"),
        ("cutlasse", "cutlasses"),  # Release 0.1.0 stored `2 cutlasses` under this name.
    ],
)
def test_names_of_one_item_have_one_key(one, other):
    assert singular(one) == singular(other)


@pytest.mark.parametrize(
    ("one", "other"), [("cap", "cape"), ("pin", "pine"), ("rob", "robe"), ("меч", "щит")]
)
def test_different_items_have_different_keys(one, other):
    assert singular(one) != singular(other)


def test_one_weapon_is_still_called_knuckles():
    assert one_of("brass knuckles") == "brass knuckles"
