"""What the party's card says of a character."""

from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.games.d20.actions import uses
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, bonus
from turnkeeper_rules.games.d20.stats import CLASS

from . import experience, hit_dice
from .events import hit_dice_count


def party_notes(table: D20Table, creature: D20Creature, viewer: Viewer) -> list[str]:
    sheet = creature.sheet
    own = (sheet.true_form or sheet).stats
    notes = [str(own[CLASS])] if CLASS in own else []
    if experience.keeps_count(sheet):
        xp, needed = experience.xp_of(table, sheet), experience.next_level_at(table, sheet)
        notes.append(f"{xp:,} of {needed:,} XP" if needed else f"{xp:,} XP")
    if is_old_school(table):
        return notes
    if kinds := hit_dice.kinds(creature):
        notes.append(hit_dice_count(sum(uses.left(creature, name) for name in kinds)))
    if viewer.gm:
        notes.append(f"passive Perception {10 + bonus(table, sheet, 'perception', 'wis')}")
    return notes
