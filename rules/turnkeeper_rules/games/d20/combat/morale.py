"""Old-school morale."""

from collections.abc import Sequence

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.options import MONSTERS
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.events import MoraleChecked, MoraleDue, Remark
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

_STEADFAST_AFTER = 2
"""One who has passed this many checks in a fight makes no more."""


def check(table: D20Table, creatures: Sequence[D20Creature]) -> None:
    """Roll 2d6 for each who is standing. Over its morale, a creature breaks."""
    if not is_old_school(table):
        raise Refused("Morale is a rule of the style osr. Choose that with /campaign set.")
    standing = [each for each in creatures if turns.is_standing(table, each)]
    if not any(each.sheet.number("morale") for each in standing):
        raise Refused(
            f"Of {listing([each.name for each in creatures])}, nobody who is standing has a "
            "morale. Give one with /character set, such as morale 7."
        )
    for creature in standing:
        if (morale := creature.sheet.number("morale")) is None:
            table.record(Remark(table.ref(creature), "has no morale to check.", ""))
            continue
        if creature.sheet.morale_held == _STEADFAST_AFTER:
            table.record(Remark(table.ref(creature), "has held twice, and fights on to the end."))
            continue
        faces = table.dice.pool(2, 6)
        table.record(MoraleChecked(table.ref(creature), faces, morale))
        if sum(faces) > morale:
            conditions.inflict(table, creature, conditions.DEMORALIZED)
        elif table.has_joined(creature):
            held = creature.sheet.morale_held + 1
            table.set_sheet(creature, replace(creature.sheet, morale_held=held))


def note_loss(table: D20Table, fallen: D20Creature) -> None:
    """Remind the GM of morale at a side's first death, and when half of it has fallen."""
    if not is_old_school(table) or not fallen.is_monster or fallen.hidden:
        return
    if table.option(MONSTERS) == "auto":
        return  # Each checks for itself, as its turn comes.
    side = [each for each in table.fighters if each.side == fallen.side and not each.hidden]
    losses = sum(map(table.rules.is_down, side))
    standing = next((each for each in side if turns.is_standing(table, each)), None)
    told = [
        each for each in table.events if isinstance(each, MoraleDue) and each.side == fallen.side
    ]
    if standing is None:
        table.events = [each for each in table.events if each not in told]
    elif not told and losses in (1, (len(side) + 1) // 2):
        table.record(MoraleDue(table.ref(standing), fallen.side, losses == 1))
