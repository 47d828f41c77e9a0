"""The commands and moves that only d20 games have."""

from . import moves  # noqa: F401 - Importing it declares them.
from .advancing import Levels, PartyXp
from .commands import ActionCommands, D20Commands, Reactions
from .features import FeatureCommands
from .homebrew import HomebrewCommands
from .lookup import Lookup
from .spells import Casting, SpellCommands

COGS = (
    ActionCommands,
    Reactions,
    D20Commands,
    Casting,
    SpellCommands,
    FeatureCommands,
    Lookup,
    HomebrewCommands,
    Levels,
    PartyXp,
)
