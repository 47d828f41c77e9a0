"""The game's campaign options, and the options that it adds to shared commands."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnkeeper_rules.core.interface.command_options import CommandOption
from turnkeeper_rules.core.model.options import OFF, Chance, Choice, RandomTableName, Switch

SHOOTING = Choice(
    "shooting",
    "poor",
    "Optimal is outdoors, in daylight, with no strong wind: shots carry twice as far.",
    ("poor", "optimal"),
)
OUTNUMBERING = Choice(
    "outnumbering",
    "written",
    "Lenient takes one more opponent to leave a creature unaware.",
    ("written", "lenient"),
)
WANDERING = RandomTableName(
    "wandering", OFF, "The table rolled when exploring, travel or a gunshot meets something."
)
WANDERING_CHANCE = Chance(
    "wandering_chance", "1 in 6", "How often a wandering check meets something."
)
RATIONS = Switch("rations", False, "A rest eats a ration a head, and the hungry do not heal.")


TARGET_UNAWARE = CommandOption(
    "unaware", bool, "Whether the target counts as unaware.", gm_only=True
)
MOVEMENT = CommandOption("movement", bool, "Whether it is movement; by default, the Skill decides.")
ASSISTANTS = CommandOption("assistants", int, "Helpers, for heavy armor.", bounds=(0, 10))
WEIGHT = CommandOption("weight", int, "What it weighs.", bounds=(0, 1000))
MATERIAL = CommandOption("material", str, "Wood, steel or glass.")
QUALITY = CommandOption("quality", str, "Cheap, normal or masterwork.")
WEAR = CommandOption("wear", int, "Its Wear.", bounds=(0, 20))
BROKEN = CommandOption("broken", bool, "Whether it is broken.")

COMMAND_OPTIONS: Mapping[str, Sequence[CommandOption[Any]]] = {
    "attack": (TARGET_UNAWARE,),
    "check": (MOVEMENT,),
    "item add": (WEIGHT, MATERIAL, QUALITY),
    "item set": (WEIGHT, MATERIAL, QUALITY, WEAR, BROKEN),
    "item equip": (ASSISTANTS,),
    "item stow": (ASSISTANTS,),
}
