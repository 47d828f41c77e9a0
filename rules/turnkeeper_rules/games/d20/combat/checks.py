"""Ability checks and saving throws."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.interface.values import Check, CheckResult
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.actions.steps.riders import OrSave
from turnkeeper_rules.games.d20.effects import moments
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.moments import Changes, Moment, Stake
from turnkeeper_rules.games.d20.events import Tested
from turnkeeper_rules.games.d20.options import is_old_school, rule
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, bonus, modifier
from turnkeeper_rules.games.d20.stats import skills_of
from turnkeeper_rules.games.d20.terms import ABILITIES, SKILLS
from turnkeeper_rules.refusal import Refused

from . import rolls, swaying

USUAL_SAVE = 15
"""For an old-school sheet that has no `save`."""
USUAL_SCORE = 10
LIKELY_DCS = (5, 10, 15, 20, 25)

_MOST_ADJUSTMENT = 4
"""An old-school check is made easier or harder by up to this."""
_SAVE = re.compile(r"\bsav(?:es?|ing throws?)\b")
_BY_NAME = {name.lower(): short for short, name in ABILITIES.items()}


class Save(NamedTuple):
    ability: str | None
    dc: int | None
    harder_by: int = 0
    dc_hidden: bool = False
    purpose: str = ""
    """Such as `to concentrate`."""
    extras: Extras = {}  # noqa: RUF012 - Nothing changes it.
    by: D20Creature | None = None
    action: Action | None = None
    against: tuple[str, ...] = ()
    """The conditions and types of damage that it would ward off."""


DamageTo = Callable[[D20Table, D20Creature, bool], int]
"""Returns what a creature would take if it passed, or if it failed."""


def check(table: D20Table, creature: D20Creature, check: Check) -> CheckResult:
    """Roll an ability, a skill or a save, whichever was named."""
    text, said_save = _SAVE.subn("", fold(check.ability).removesuffix(" check"))
    is_save = bool(said_save or check.is_save)
    if said_save and not text.strip() and not is_old_school(table):
        raise Refused("Say which save, such as dex save.")
    name = None if is_save and is_old_school(table) else _named(creature, text.strip())
    if name is None or (is_save and name in ABILITIES):
        [tested] = _settled(table, [creature], Save(name, check.difficulty, extras=check.extras))
    else:
        table.record(tested := _ability_check(table, creature, name, check))
        tested = tested if is_old_school(table) else swaying.check(table, creature, tested)
    total = tested.roll.total if tested.roll else None
    return CheckResult(
        tested.what, tested.passed, (f"{tested.why.capitalize()}.",) if tested.why else (), total
    )


def saves(
    table: D20Table, group: Sequence[D20Creature], save: Save, damage_to: DamageTo | None = None
) -> Iterator[tuple[D20Creature, bool]]:
    """Roll a save for each of a group. Record each as it is yielded, with whether it passed."""
    for creature, tested in zip(group, _settled(table, group, save, damage_to), strict=True):
        yield creature, bool(tested.passed)


def passes(table: D20Table, creature: D20Creature, save: Save) -> bool:
    [(_, passed)] = saves(table, [creature], save)
    return passed


def contest(
    table: D20Table, creature: D20Creature, skill: str, other: D20Creature, against: Sequence[str]
) -> bool:
    """Roll to beat another's best skill of some or, with none, every foe's passive Perception."""
    if against and turns.is_out(table, other):
        return True
    if against:
        theirs = _ability_check(table, other, best_of(table, other, against), Check(ability=""))
        table.record(theirs)
        return attempt(table, creature, skill, (theirs.roll.total if theirs.roll else 0) + 1)
    foes = (foe for foe in turns.each_foe_standing(table, creature) if not turns.is_out(table, foe))
    senses = [10 + bonus(table, foe.sheet, "perception", "wis") for foe in foes]
    dc = max(max(senses, default=10), rule(table, "lowest_hiding_dc"))
    return attempt(table, creature, skill, dc, dc_hidden=True)


def attempt(
    table: D20Table, creature: D20Creature, name: str, dc: int, *, dc_hidden: bool = False
) -> bool:
    tested = _ability_check(table, creature, name, Check(ability=name, difficulty=dc))
    table.record(tested := replace(tested, dc_hidden=dc_hidden))
    return bool(swaying.check(table, creature, tested).passed)


def spellcasting(table: D20Table, creature: D20Creature, dc: int) -> bool:
    """Roll a check with the best of the abilities that spells are cast with."""
    return attempt(
        table, creature, best_of(table, creature, ("int", "wis", "cha")), dc, dc_hidden=True
    )


def best_of(table: D20Table, creature: D20Creature, names: Sequence[str]) -> str:
    def added(name: str) -> int:
        sheet = creature.sheet
        return (
            bonus(table, sheet, name, SKILLS[name])
            if name in SKILLS
            else modifier(table, sheet, name)
        )

    return max(names, key=added)


def _settled(
    table: D20Table, group: Sequence[D20Creature], save: Save, damage_to: DamageTo | None = None
) -> Iterator[Tested]:
    """Roll all the saves, and let those who fail react together. Then record and yield each."""
    rolled = [_roll_save(table, table.current(creature), save, damage_to) for creature in group]
    failures = {
        creature.id: _failure(creature, tested, damage_to, table, save)
        for creature, tested in zip(group, rolled, strict=True)
        if tested.passed is False and moments.may_react(creature, "failing a save")
    }
    table.events += [tested for tested in rolled if tested.who.id in failures]
    moments.happen(table, *failures.values())
    for creature, first in zip(group, rolled, strict=True):
        changes = failures[creature.id].changes if creature.id in failures else None
        tested = first
        if changes and changes.rerolls:
            tested = _roll_save(table, table.current(creature), save, damage_to)
        tested = _changed(tested, changes) if changes else tested
        if changes is None or tested is not first:
            table.record(tested)
        yield tested


def _failure(
    creature: D20Creature, tested: Tested, damage_to: DamageTo | None, table: D20Table, save: Save
) -> Moment:
    def stake(table: D20Table, changes: Changes) -> Stake:
        passed = bool(_changed(tested, changes).passed or (changes.rerolls and tested.roll))
        return Stake(not passed, damage_to(table, creature, passed) if damage_to else 0)

    return Moment(
        when="failing a save",
        reactor=creature,
        text=f"{creature.name} fails the {tested.what}.",
        damage=stake(table, Changes()).damage,
        kinds=frozenset(save.against),
        stake=stake,
        is_secret=tested.dc_hidden and not tested.who.stats_hidden,
    )


def _changed(tested: Tested, changes: Changes) -> Tested:
    if changes.succeeds:
        return replace(tested, roll=None, passed=True, why="instead")
    if not (changes.bonuses and tested.roll and tested.dc):
        return tested
    roll = replace(tested.roll, effects=(*tested.roll.effects, *changes.bonuses))
    return replace(tested, roll=roll, passed=roll.total >= tested.dc)


def _roll_save(
    table: D20Table, creature: D20Creature, save: Save, damage_to: DamageTo | None
) -> Tested:
    who, ability, given = table.ref(creature), save.ability, creature.sheet.number("save")
    if is_old_school(table):  # The save is against the creature's own number.
        what, added, dc, hidden = "Save", 0, given or USUAL_SAVE, who.stats_hidden
        why = "its own save" if given else "assumed: its sheet has no save"
    elif ability is None:
        raise Refused("In the style 5e a save needs a DC. Give the action one, such as DC 13 dex.")
    else:
        steps = save.action.every_step if save.action else ()
        choices = ability, *(step.ability for step in steps if isinstance(step, OrSave))
        ability = max(choices, key=lambda a: bonus(table, creature.sheet, f"{a} save", a))
        what, why, hidden = f"{ABILITIES[ability]} save", "", save.dc_hidden
        added, dc = bonus(table, creature.sheet, f"{ability} save", ability), save.dc or 0
    what = f"{what} {save.purpose}".strip()
    needed = None if save.dc is None and not is_old_school(table) else dc + save.harder_by
    kinds = ability or "", "concentration" if "concentrate" in save.purpose else ""
    now = Situation(table, creature, save.by, save.action, against=save.against)
    edge = rolls.edge_in(now, save.extras, "saves", kinds=kinds)
    if save.by:
        edge = rolls.with_own_edge(edge, now._replace(me=save.by, other=creature))
    if edge.fails:
        return Tested(who, what, None, needed, False, hidden, edge.fails)
    # A check's total is shown, and a reaction may add to it.
    is_plain = bool(damage_to or save.purpose) and not moments.may_react(creature, "failing a save")
    roll = rolls.d20(
        table, added, edge, (lambda _, total: total >= (needed or 0)) if is_plain else None
    )
    return Tested(
        who, what, roll, needed, None if needed is None else roll.total >= needed, hidden, why
    )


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
    kinds = "ability", ability or skill, skill, "skill" if skill in SKILLS else "ability"
    is_proficient = skill not in ABILITIES and sheet.number(skill) is not None
    now = Situation(table, table.current(creature), is_proficient=is_proficient)
    edge = rolls.edge_in(now, check.extras, "checks", kinds=kinds)
    if edge.fails:
        return Tested(table.ref(creature), what, None, dc, False, why=edge.fails)
    roll = rolls.d20(table, added, edge)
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
    edge = rolls.edge_of(table, creature, check.extras, "checks", kinds=("ability", ability, skill))
    roll = rolls.d20(table, adjustment or 0, edge, low_is_good=True)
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
