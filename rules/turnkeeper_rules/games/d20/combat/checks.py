"""Ability checks and saving throws."""

import re

from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.interface.values import Check, CheckResult
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.games.d20.events import Tested
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, bonus, modifier
from turnkeeper_rules.games.d20.stats import skills_of
from turnkeeper_rules.games.d20.terms import ABILITIES, SKILLS
from turnkeeper_rules.refusal import Refused

from . import advantage
from .advantage import Reasons

USUAL_SAVE = 15
"""For an old-school sheet that has no `save`."""
USUAL_SCORE = 10
LIKELY_DCS = (5, 10, 15, 20, 25)

_MOST_ADJUSTMENT = 4
"""An old-school check is made easier or harder by up to this."""
_SAVE = re.compile(r"\bsav(?:es?|ing throws?)\b")
_BY_NAME = {name.lower(): short for short, name in ABILITIES.items()}


def check(table: D20Table, creature: D20Creature, check: Check) -> CheckResult:
    """Roll an ability, a skill or a save, whichever was named."""
    text, said_save = _SAVE.subn("", fold(check.ability).removesuffix(" check"))
    if (said_save or check.is_save) and is_old_school(table):
        tested = _old_school_save(table, creature, check.extras)
    elif said_save and not text.strip():
        raise Refused("Say which save, such as dex save.")
    else:
        name = _named(creature, text.strip())
        if name in ABILITIES and (said_save or check.is_save):
            tested = save(table, creature, name, check.difficulty, check.extras)
        else:
            tested = _ability_check(table, creature, name, check)
    table.record(tested)
    total = tested.roll.total if tested.roll else None
    return CheckResult(
        tested.what, tested.passed, (f"{tested.why.capitalize()}.",) if tested.why else (), total
    )


def save(
    table: D20Table,
    creature: D20Creature,
    ability: str | None,
    dc: int | None,
    extras: Extras | None = None,
    harder_by: int = 0,
) -> Tested:
    """Roll a save, and return it for the caller to record."""
    if is_old_school(table):
        return _old_school_save(table, creature, extras or {}, harder_by)
    dc = None if dc is None else dc + harder_by
    if ability is None:
        raise Refused("In the style 5e a save needs a DC. Give the action one, such as DC 13 dex.")
    who, what = table.ref(creature), f"{ABILITIES[ability]} save"
    if condition := advantage.fails_save(creature, ability):
        return Tested(who, what, None, dc, False, why=condition)
    added = bonus(table, creature.sheet, f"{ability} save", ability)
    reasons = advantage.on_save(creature, ability).with_asked(extras or {})
    roll = advantage.roll(table, added, reasons, borne.on_check(creature))
    return Tested(who, what, roll, dc, None if dc is None else roll.total >= dc)


def _old_school_save(
    table: D20Table, creature: D20Creature, extras: Extras, harder_by: int = 0
) -> Tested:
    who, given = table.ref(creature), creature.sheet.number("save")
    needed = (given or USUAL_SAVE) + harder_by
    roll = advantage.roll(table, 0, Reasons().with_asked(extras), borne.on_check(creature))
    why = "its own save" if given else "assumed: its sheet has no save"
    return Tested(who, "Save", roll, needed, roll.total >= needed, who.stats_hidden, why)


def _ability_check(table: D20Table, creature: D20Creature, name: str, check: Check) -> Tested:
    sheet, dc = creature.sheet, check.difficulty
    skill = name if check.skill is None else _named(creature, fold(check.skill))
    ability = name if name in ABILITIES else SKILLS.get(skill, "")
    if is_old_school(table) and (skill in ABILITIES or sheet.number(skill) is None):
        return _roll_under(table, creature, ability, skill, check)
    if skill in ABILITIES:
        what, added = ABILITIES[skill], modifier(table, sheet, skill)
    else:
        what, added = skill.capitalize(), bonus(table, sheet, skill, ability)
    if name in ABILITIES and SKILLS.get(skill, name) != name:  # The skill's own ability gives way.
        what, given = f"{ABILITIES[name]} ({what})", sheet.number(skill)
        trained = 0 if given is None else given - modifier(table, sheet, SKILLS[skill])
        added = modifier(table, sheet, name) + trained
    reasons = advantage.on_check(table, creature).with_asked(check.extras)
    roll = advantage.roll(table, added, reasons, borne.on_check(creature))
    return Tested(table.ref(creature), what, roll, dc, None if dc is None else roll.total >= dc)


def _roll_under(
    table: D20Table, creature: D20Creature, ability: str, skill: str, check: Check
) -> Tested:
    """Roll at or under a score. A 1 always succeeds, and a 20 always fails."""
    ability = ability or skill
    who, given, adjustment = table.ref(creature), creature.sheet.number(ability), check.difficulty
    score, why = (
        given or USUAL_SCORE,
        ["at or under " + ("its score" if given else "an assumed 10")],
    )
    if adjustment and abs(adjustment) > _MOST_ADJUSTMENT:
        why += [f"a difficulty is from -4 to 4 in osr, so {adjustment} is not used"]
        adjustment = 0
    effects = tuple(each._replace(points=-each.points) for each in borne.on_check(creature))
    reasons = Reasons().with_asked(check.extras)
    roll = advantage.roll(table, adjustment or 0, reasons, effects, low_is_good=True)
    passed = roll.face == 1 or (roll.face != 20 and roll.total <= score)
    why += [f"natural {roll.face}"] if passed != (roll.total <= score) else []
    what = ABILITIES[ability] + ("" if skill in ABILITIES else f" ({skill.capitalize()})")
    return Tested(who, what, roll, score, passed, who.stats_hidden, "; ".join(why))


def _named(creature: D20Creature, typed: str) -> str:
    """Return the short name of the ability that a text means, or else the name of the skill."""
    if typed in ABILITIES:
        return typed
    known = dict.fromkeys((*_BY_NAME, *SKILLS, *skills_of(creature.sheet.stats)))
    name = pick(typed, known, "ability or skill")
    return _BY_NAME.get(name, name)
