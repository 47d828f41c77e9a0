"""The game's optional rules."""

from turnkeeper_rules.core.model.options import Number, Switch

DAMAGE_PERCENT = Number(
    "damage_percent", 100, "The percentage of its damage that a hit deals.", 0, 1000
)
DICE_ADDICT = Switch("dice_addict", False, "A hit rolls the weapon's dice for its damage.")
EIGHT_PERCENT = Switch("eight_percent", False, "A natural 12 does double; a natural 1 backfires.")
GOBLIN_TACTICS = Switch(
    "goblin_tactics", False, "Players state a plan in a rolled number of words."
)
PSYCHOLOGICAL_WARFARE = Switch("psychological_warfare", False, "/taunt can break a foe's nerve.")
