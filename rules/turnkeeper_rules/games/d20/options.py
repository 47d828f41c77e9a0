"""The game's campaign options, and the options that it adds to shared commands."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnkeeper_rules.core.interface.command_options import CommandOption
from turnkeeper_rules.core.model.options import Choice, Options, Switch
from turnkeeper_rules.core.model.table import AnyTable

from . import content

FIFTH, OLD_SCHOOL = "5e", "osr"
EDITIONS = ("2024",)
"""The styles that are a later fifth edition. Each has a folder of content."""
STYLE = Choice(
    "style",
    FIFTH,
    "Fifth edition of 2014 (5e) or 2024, or old-school (osr): side initiative, one save, morale.",
    (FIFTH, *EDITIONS, OLD_SCHOOL),
)
STYLES_OFFERED: Mapping[str, Options] = {
    "5e (2014)": {},
    **{f"5e ({edition})": {STYLE.name: edition} for edition in EDITIONS},
    "Old-school": {STYLE.name: OLD_SCHOOL},
}
SHARES_XP = Switch("xp", True, "In 5e, a fight's end shares out the XP of the foes defeated.")

ADVANTAGE = CommandOption(
    "advantage", str, "Roll two d20s, and keep one.", choices=("advantage", "disadvantage")
)
EXTRA = CommandOption("extra", str, "More damage on the first hit, such as 2d6 or 1d8 radiant.")
RESULT = CommandOption(
    "result", str, "Decide it without a roll.", choices=("hit", "miss", "critical"), gm_only=True
)
ANYWAY = CommandOption("anyway", bool, "Do it even though your turn has no room for it.")
INITIATIVE = CommandOption("initiative", int, "A total rolled elsewhere.", bounds=(-20, 99))

COMMAND_OPTIONS: Mapping[str, Sequence[CommandOption[Any]]] = {
    "attack": (ADVANTAGE, EXTRA, RESULT, ANYWAY),
    "use": (ANYWAY,),
    "heal": (ANYWAY,),
    "odds attack": (ADVANTAGE, EXTRA),
    "check": (ADVANTAGE,),
    "encounter join": (INITIATIVE,),
}


def is_old_school(table: AnyTable) -> bool:
    return table.option(STYLE) == OLD_SCHOOL


def edition_for(style: object) -> str:
    return str(style) if style in EDITIONS else ""


def edition_in(options: Options) -> str:
    return edition_for(options.get(STYLE.name))


def year(edition: str) -> str:
    return edition or "2014"


def edition_of(table: AnyTable) -> str:
    return edition_for(table.option(STYLE))


def rule(table: AnyTable, name: str) -> Any:
    return content.rule(name, edition_of(table))
