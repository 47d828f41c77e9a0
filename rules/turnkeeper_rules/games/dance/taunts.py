"""Psychological Warfare: taunts, which deal Emotional Damage."""

from dataclasses import replace

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.attacks import require_valid_target
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.parsing.names import fold, label
from turnkeeper_rules.refusal import Refused

from . import health
from .events import Taunted
from .options import PSYCHOLOGICAL_WARFARE
from .sheet import DanceCreature, DanceTable

TAUNT_COST = 2
DEFAULT_THEME = "fear"


def taunt(
    table: DanceTable, attacker: DanceCreature, target: DanceCreature, theme: str | None = None
) -> None:
    if not table.option(PSYCHOLOGICAL_WARFARE):
        raise Refused("Taunts are off. The GM turns on psychological_warfare with /campaign set.")
    target = table.current(target)
    require_valid_target(table, attacker, target)
    if health.is_down(target):
        raise Refused(f"{target.name} is past hearing. Taunt someone who is standing.")
    positions.require_within(table, attacker, target)
    pools = target.sheet.emotional_damage
    theme = label(theme or DEFAULT_THEME, "theme")
    theme = next((known for known in pools if fold(known) == fold(theme)), theme)
    turns.spend(table, attacker, TAUNT_COST, "taunt")
    face, bonus, armor = table.dice.roll(12), attacker.sheet.smart_ass, target.sheet.emotional_armor
    damage = max(0, bonus) if face + bonus > armor else None
    pooled = pools.get(theme, 0) + (damage or 0)
    sides = table.ref(attacker), table.ref(target)
    secret = target.sheet.secret_themes
    if damage and table.hides_stats(attacker) and theme not in secret:
        secret = (*secret, theme)
    table.record(Taunted(*sides, theme, face, bonus, armor, damage, pooled, theme in secret))
    if damage:
        sheet = replace(
            target.sheet, emotional_damage={**pools, theme: pooled}, secret_themes=secret
        )
        health.check_nerve(table, table.set_sheet(target, sheet))
