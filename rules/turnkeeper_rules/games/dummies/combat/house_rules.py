"""Checks, Injuries and saves. All of this module is our own reconstruction.

The published text takes these from an earlier post, which was not available. The rest of the game
reaches them only through here.
"""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.conditions import DEAD, UNCONSCIOUS
from turnkeeper_rules.core.combat.fights import health_word
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.options import Choice, Number
from turnkeeper_rules.games.dummies.gear import bodies, load
from turnkeeper_rules.games.dummies.sheet import (
    MOST_AFFLICTIONS,
    UNAWARE,
    DummiesCreature,
    DummiesTable,
    Sheet,
)

from . import engagement
from .events import Hurt, Saved
from .outcomes import Harm, Roll, Term

CHECK = Choice(
    "check",
    "best_die",
    "Each point of Skill or Difficulty adds a d20 (best_die), or moves the Score by 2 (flat).",
    ("best_die", "flat"),
)
AFFLICTIONS_PER_INJURY = Number(
    "afflictions_per_injury", 4, "This many Afflictions turn into an Injury.", 1, MOST_AFFLICTIONS
)
INJURY_PENALTY = Number(
    "injury_penalty", 0, "Each Injury adds this much Difficulty to checks and attacks.", 0, 3
)
MOST_DICE = 100
MOST_SAVES = 100
"""For one blow. Strength 20 may never fail, and an amount may be a million."""


def check(table: DummiesTable, score: int, skill: int, difficulty: int) -> Roll:
    """Roll at or under a Score. Skill minus Difficulty makes the roll easier or harder."""
    net = skill - difficulty
    if table.option(CHECK) == "flat":
        count, needed = 1, max(1, min(19, score + 2 * net))
    else:
        count, needed = min(1 + abs(net), MOST_DICE), score
    faces, passed = table.dice.test(count, 20, min if net > 0 else max, lambda face: face <= needed)
    return Roll(faces, needed, skill, difficulty, passed)


def injury_penalty(table: DummiesTable, creature: DummiesCreature) -> list[Term]:
    """Return the term, if any, that a creature's Injuries add to the Difficulty of its roll."""
    points = creature.sheet.injuries and creature.sheet.injuries * table.option(INJURY_PENALTY)
    return [Term("Injuries", points, secret=True)] if points else []


def injuries_from(table: DummiesTable, sheet: Sheet, harm: Harm) -> int:
    """Return how many Injuries some harm adds, including Afflictions that turn into Injuries."""
    tipped = (sheet.afflictions + harm.afflictions) // table.option(AFFLICTIONS_PER_INJURY)
    return harm.injuries + (tipped if harm.afflictions else 0)


def wound(table: DummiesTable, creature: DummiesCreature, harm: Harm, working: str = "") -> None:
    """Deal harm. The Injury that fills the last slot forces a save, and so does each after it."""
    sheet = table.current(creature).sheet
    added = injuries_from(table, sheet, harm)
    tipped = added - harm.injuries
    afflictions = sheet.afflictions + harm.afflictions
    afflictions -= tipped * table.option(AFFLICTIONS_PER_INJURY)
    injuries = min(sheet.max_injuries, sheet.injuries + added)
    hurt = table.set_sheet(creature, replace(sheet, injuries=injuries, afflictions=afflictions))
    left = tally(hurt.sheet), health_word(table, hurt)
    table.record(Hurt(table.ref(hurt), harm, working, *left, tipped))
    if added and not hurt.sheet.free_slots:
        _save(table, hurt, added - max(0, sheet.free_slots - 1))
    elif harm.injuries or harm.afflictions:
        conditions.rouse(table, hurt)


def mend(table: DummiesTable, creature: DummiesCreature, harm: Harm) -> DummiesCreature:
    """Remove harm. The caller must record the event, and then call `follow_injuries`."""
    sheet = table.current(creature).sheet
    injuries = max(0, sheet.injuries - harm.injuries)
    afflictions = max(0, sheet.afflictions - harm.afflictions)
    excess = 0 if harm.injuries else sheet.excess_injuries
    mended = replace(sheet, injuries=injuries, afflictions=afflictions, excess_injuries=excess)
    return table.set_sheet(creature, mended)


def rest_heals(sheet: Sheet, *, whole_day: bool) -> Harm:
    """Return what a rest heals: all Afflictions, and one Injury if it lasts a whole day."""
    return Harm(min(sheet.injuries, int(whole_day)), sheet.afflictions)


def follow_injuries(table: DummiesTable, creature: DummiesCreature, before: Sheet) -> None:
    """Wake a creature that now has a free Injury slot, or knock out one that no longer does.

    There is no save, because only an edit to the sheet fills the slots this way.
    """
    creature = table.current(creature)
    if creature.has(DEAD) or bool(before.free_slots) == bool(creature.sheet.free_slots):
        return
    if creature.sheet.free_slots:
        conditions.lift(table, creature, UNCONSCIOUS)
        bodies.follow(table)
    else:
        _fall(table, creature, dead=False)


def tally(sheet: Sheet) -> str:
    """Format a sheet's harm, as in `1/3 Injuries, 2 Afflictions`."""
    afflictions = f", {Harm(afflictions=sheet.afflictions)}" if sheet.afflictions else ""
    return f"{sheet.injuries}/{sheet.max_injuries} Injuries{afflictions}"


def _save(table: DummiesTable, creature: DummiesCreature, times: int) -> None:
    """Roll this many saves, stopping at the first failure, which kills."""
    for _ in range(min(times, MOST_SAVES)):
        roll = check(table, creature.sheet.strength, 0, load.difficulty(creature))
        table.record(Saved(table.ref(creature), roll))
        if not roll.passed:
            break
    _fall(table, creature, dead=not roll.passed)


def _fall(table: DummiesTable, creature: DummiesCreature, *, dead: bool) -> None:
    if dead:
        conditions.kill(table, creature)
    else:
        conditions.inflict(table, creature, UNCONSCIOUS)
    conditions.lift(table, creature, UNAWARE, quietly=True)
    engagement.break_off(table, creature)
    bodies.set_down(table, creature)
