"""Experience points: what a fight earns, sharing it out, and the level that it allows."""

from collections.abc import Sequence

from turnkeeper_rules.core.combat import fights, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import PARTY, SUMMONED
from turnkeeper_rules.games.d20.combat.difficulty import XP
from turnkeeper_rules.games.d20.options import SHARES_XP, is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.stats import CLASS
from turnkeeper_rules.refusal import Refused

from . import building
from .classes import HIGHEST_LEVEL
from .events import LevelEarned, XpGained

THRESHOLDS = (
    *(0, 300, 900, 2700, 6500, 14_000, 23_000, 34_000, 48_000, 64_000),
    *(85_000, 100_000, 120_000, 140_000, 165_000, 195_000, 225_000, 265_000, 305_000, 355_000),
)
"""The XP at which each level begins."""
MOST_XP = 100_000_000


def level_of(sheet: Sheet) -> int:
    return min(HIGHEST_LEVEL, (sheet.true_form or sheet).number("level") or 1)


def xp_of(table: D20Table, sheet: Sheet) -> int:
    """In 5e, a character who was made or raised to a level has at least the XP for it."""
    least = 0 if is_old_school(table) else THRESHOLDS[level_of(sheet) - 1]
    return max(least, (sheet.true_form or sheet).number("xp") or 0)


def next_level_at(table: D20Table, sheet: Sheet) -> int | None:
    """Return the XP for another level, if the bot can give this sheet one."""
    level, is_built = level_of(sheet), (sheet.true_form or sheet).given is not None
    return (
        THRESHOLDS[level]
        if is_built and level < HIGHEST_LEVEL and not is_old_school(table)
        else None
    )


def offer_level(table: D20Table, creature: D20Creature) -> None:
    sheet = table.current(creature).sheet
    xp, needed = xp_of(table, sheet), next_level_at(table, sheet)
    if needed and xp >= needed:
        held = tuple(cls.key for cls, _ in building.levels_of((sheet.true_form or sheet).given))
        table.record(LevelEarned(table.ref(creature), level_of(sheet) + 1, xp, held))


def keeps_count(sheet: Sheet) -> bool:
    return not (sheet.true_form or sheet).stats.keys().isdisjoint((CLASS, "xp"))


def tally(table: D20Table, creature: D20Creature, fled: bool) -> None:
    """Remember what one who is leaving the fight is worth, or that it has a share."""
    fight = fights.require_fight(table)
    if creature.is_monster:
        table.fight = replace(fight, xp=min(MOST_XP, fight.xp + _worth(table, creature, fled)))
    elif fight.round and creature.id not in fight.left_early:
        table.fight = replace(fight, left_early=(*fight.left_early, creature.id))


def share_out(table: D20Table) -> None:
    """Divide the XP of the defeated among the living who fought, hirelings included."""
    if is_old_school(table) or not table.option(SHARES_XP):
        return
    fight = fights.require_fight(table)
    total = fight.xp + sum(_worth(table, fighter) for fighter in table.fighters)
    fought = map(table.creatures.get, dict.fromkeys((*fight.members, *fight.left_early)))
    party = [
        member
        for member in fought
        if member and (member.true_side or member.side) == PARTY
        if not (member.hidden or member.has(DEAD))
    ]
    if party and (share := total // len(party)):
        _give(table, party, share, total)


def award(table: D20Table, group: Sequence[D20Creature], amount: int) -> None:
    """Give each of a group this much, and have any sheet that keeps no count start one."""
    if not group:
        raise Refused("Nobody is here to gain it. Name someone in “who”.")
    for creature in group:
        table.set_sheet(creature, _with_xp(creature.sheet, xp_of(table, creature.sheet)))
    _give(table, [table.current(creature) for creature in group], amount)


def _worth(table: D20Table, creature: D20Creature, fled: bool = False) -> int:
    """A hidden monster counts for nothing, since the total would give it away."""
    if not creature.is_monster or creature.hidden or creature.true_side == SUMMONED:
        return 0
    if not fled and (turns.is_standing(table, creature) or table.rules.will_rise(creature)):
        return 0
    return XP.get(str((creature.sheet.true_form or creature.sheet).stats.get("cr")), 0)


def _give(table: D20Table, group: Sequence[D20Creature], amount: int, total: int = 0) -> None:
    for hidden in (False, True):
        if alike := tuple(table.ref(member) for member in group if member.hidden == hidden):
            table.record(XpGained(alike, amount, total))
    for creature in (member for member in group if keeps_count(member.sheet)):
        xp = min(MOST_XP, xp_of(table, creature.sheet) + amount)
        offer_level(table, table.set_sheet(creature, _with_xp(creature.sheet, xp)))


def _with_xp(sheet: Sheet, xp: int) -> Sheet:
    if sheet.true_form:
        return replace(sheet, true_form=_with_xp(sheet.true_form, xp))
    given = sheet.given and {**sheet.given, "xp": xp}
    return replace(sheet, stats={**sheet.stats, "xp": xp}, given=given)
