"""Which monsters a result names, and how many."""

import pytest

from turnkeeper_rules.core.random_tables import monsters

BESTIARY = ["Rat", "Sewer Rat", "Goblin", "Goblin Boss", "Ogre", "Wolf", "Highwayman", "Hyène"]
BESTIARY += ["Knight of Ash", "Will-o'-wisp", "Bats", "Sheep"]


def found(text):
    return ", ".join(map(str, monsters.named_in(text, BESTIARY)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An Ogre, asking the way", "Ogre ×1"),
        ("Ogre", "Ogre ×1"),
        ("5 Sewer Rats", "Sewer Rat ×5"),
        ("1 Goblins", "Goblin ×1"),
        ("three goblins and their goblin boss", "Goblin ×3, Goblin Boss ×1"),
        ("Half a dozen WOLVES chase twenty-one rats", "Wolf ×6, Rat ×21"),
        ("A pair of highwaymen", "Highwayman ×2"),
        ("4 very hungry hyenes", "Hyène ×4"),
        ("2 knights of ash, 3 will-o’-wisps", "Knight of Ash ×2, Will-o'-wisp ×3"),
        ("Goblins (4), Ogre x2, 3× wolf", "Goblin ×4, Ogre ×2, Wolf ×3"),
        ("Goblins: 8, Ogre, 2", "Goblin ×8, Ogre ×2"),
        ("Wolf · No. Appearing: 6 · Notes: hungry", "Wolf ×6"),
        ("Ogre · Hit points: 30", "Ogre ×1"),
        ("Ogre, 2 wolves", "Ogre ×1, Wolf ×2"),
        ("3 goblin archers", "Goblin ×3"),
        ("4 black bats and 3 lost sheep", "Bats ×4, Sheep ×3"),
        ("2 goblins here, 3 goblins there. The goblins are lost.", "Goblin ×5"),
        ("A goblin, boss of nobody", "Goblin ×1"),
        ("A 12 foot tall ogre", "Ogre ×1"),
        ("A few goblins", "Goblin ×1 (no number given)"),
        ("30 coins and wolves", "Wolf ×1 (no number given)"),
        ("After 3 days, wolves", "Wolf ×1 (no number given)"),
        ("1,000 rats", "Rat ×1000"),
        ("The ogre demands a toll", "Ogre ×1"),
        ("Goblins carrying torches (3)", "Goblin ×1 (no number given)"),
        ("Goblins 5", "Goblin ×5"),
        ("Goblins - 5, with a wolf", "Goblin ×5, Wolf ×1"),
        ("Goblin patrol (5)", "Goblin ×5"),
        ("A goblin war party (7, asleep)", "Goblin ×7"),
        ("Goblin patrol of 6", "Goblin ×6"),
        ("Goblin archers: 4", "Goblin ×4"),
        ("A goblin patrol", "Goblin ×1 (no number given)"),
        ("Wolf · Terrain: high hills and dark woods · Qty: 3", "Wolf ×3"),
        ("4 · Monster: Goblins", "Goblin ×4"),
        ("Ogre 30 ft away", "Ogre ×1"),
        ("An ogre hides behind a tree", "Ogre ×1"),
        ("An ogre asleep, and a goblin shaman", "Ogre ×1, Goblin ×1"),
        ("A goblin camp with 3 goblins", "Goblin ×3"),
    ],
)
def test_monsters_are_counted(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "A pirate with rations",
        "Goblin tracks",
        "A goblin camp",
        "A wolf den",
        "Goblin graffiti",
        "An old goblin banner",
        "3 goblin arrows",
        "Rat poison",
        "Goblin armor",
        "A painting of an ogre",
        "3 goblin ears",
        "The tracks of 3 wolves",
        "2 dead goblins",
        "An ogre's club",
        "The goblins' camp",
        "A half-ogre",
        "0 rats",
        "-1 rats",
    ],
)
def test_these_are_no_monsters(text):
    assert found(text) == ""


def test_a_name_after_another_is_its_role_and_no_second_monster():
    assert monsters.named_in("2 goblin scouts", ["Goblin", "Scout"]) == (
        monsters.Group("Goblin", 2),
    )
