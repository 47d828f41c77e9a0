"""How full a health bar is, on the tracker and on the map alike."""

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.combat.fights import health_word
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

LENGTH = 6
_FOR_WORD = {"unhurt": 6, "hurt": 4, "bloodied": 2, "reeling": 1, "down": 0}


def health(table: AnyTable, creature: AnyCreature, viewer: Viewer) -> tuple[int, str]:
    """Return how much is full, and a caption. With hidden stats, both come from its health word."""
    if not viewer.gm and table.hides_stats(creature):
        word = health_word(table, creature)
        return _FOR_WORD[word], word
    state = table.rules.health(creature)
    left = 0 if creature.has(DEAD) else state.left
    return max(1, left * LENGTH // state.most) if left > 0 else 0, state.text


def drawn(full: int) -> str:
    return "▰" * full + "▱" * (LENGTH - full)
