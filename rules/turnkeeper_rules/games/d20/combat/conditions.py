"""Gaining and losing conditions: immunity, saves that end them, escaping, and standing up."""

from collections.abc import Sequence

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.conditions import ASLEEP, DEAD, UNCONSCIOUS
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause, Condition, Effect
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20 import content, defences
from turnkeeper_rules.games.d20.actions.steps import branches
from turnkeeper_rules.games.d20.effects import bearing, lasting, moments
from turnkeeper_rules.games.d20.effects.conditions import flags, is_flagged, modifiers_of
from turnkeeper_rules.games.d20.effects.vocabulary import SPELL_PROOF
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.options import ADVANTAGE, STYLE, edition_of, rule
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import (
    CONCENTRATING,
    CONDITIONS,
    EXHAUSTION,
    HOLDS,
    PRONE,
    STABLE,
    SURPRISED,
)
from turnkeeper_rules.refusal import Refused

from . import checks
from .checks import Save

_WITH_RULES = (*CONDITIONS, CONCENTRATING, *content.CONDITIONS)
_AS_IMMUNITIES = {"paralysed": "paralyzed", ASLEEP: UNCONSCIOUS} | dict.fromkeys(
    EXHAUSTION, "exhaustion"
)
_SKILLS_OF_ESCAPE = {"grappled": ("athletics", "acrobatics"), "restrained": ("str",)}


def admits(table: D20Table, creature: D20Creature, name: str) -> bool:
    if name == STABLE and creature.sheet.hp:
        raise Refused(f"{creature.name} is not dying, so there is no need to be stable.")
    if name == STABLE and table.controller is not Controller.GM:
        raise Refused("Only the GM can make someone stable. Anyone can try /heal on them.")
    if name == SURPRISED and not rule(table, "surprise_takes_a_turn"):
        conditions.inflict(table, creature, SURPRISED)  # Without the effect that its name implies.
        return False
    if is_immune := defences.is_immune(table, creature, _AS_IMMUNITIES.get(name, name)):
        table.record(Remark(table.ref(creature), f"is immune to the condition {name}."))
    return not is_immune


def after_gaining(table: D20Table, creature: D20Creature, name: str) -> None:
    if name in (STABLE, DEAD):
        table.set_sheet(creature, replace(creature.sheet, successes=0, failures=0))
    forget_save(table, creature, name)
    is_stopped = name in borne.stopping(creature) and name != SURPRISED
    if is_stopped or name == DEAD or is_flagged(creature, "no concentration"):
        conditions.lift(table, creature, CONCENTRATING)
    for other in (level for level in EXHAUSTION if name in EXHAUSTION and level != name):
        conditions.lift(table, creature, other, quietly=True)
    lasting.tidy(table)
    who, gained = table.ref(creature), creature.conditions[-1]
    if (
        gained.cause
        and flags(creature, gained, SPELL_PROOF[-1])
        and is_flagged(creature, "needs magic")
    ):
        tied = Cause(giver=gained.cause.giver, action=gained.cause.action, tied_to=name)
        conditions.give(
            table, creature, Condition("incapacitated", effect=Effect(no_actions=True), cause=tied)
        )
    if grants := content.load("conditions", edition_of(table)).get(name, {}).get("grants"):
        cause = gained.cause or Cause(giver=creature.id, action=name)
        lasting.change(table, creature, gained, replace(cause, grants=tuple(grants.items())))
        return
    if gained.cause:
        return
    own = modifiers_of(name, gained.effect, table.option(STYLE))
    needs_giver = any("against giver" in str(modifier) for modifier in own)
    alike = (known for known in _WITH_RULES if known.startswith(name[:5].removesuffix("e")))
    if needs_giver:
        table.record(
            Remark(
                who, "has it from nobody that the bot knows, so the GM rules on it.", to_rule=True
            )
        )
    elif name not in _WITH_RULES and len(name) > 3 and (meant := next(alike, None)):
        table.record(Remark(who, f"does not have the condition {meant}. For that, give that name."))


def forget_save(table: D20Table, creature: D20Creature, name: str) -> None:
    """Stop repeating the save that would end a condition, which now has another cause."""
    sheet = table.current(creature).sheet
    if name in sheet.repeats:
        others = {key: save for key, save in sheet.repeats.items() if key != name}
        table.set_sheet(creature, replace(sheet, repeats=others))


def afflict(table: D20Table, target: D20Creature, condition: Condition) -> None:
    """Give a target the condition of an action, unless it has that for good."""
    if target.has(DEAD):
        return
    if bearing.is_immune(bearing.facing_cause(table, target, condition.cause), condition.name):
        table.record(Remark(table.ref(target), f"is immune to the condition {condition.name}."))
    elif condition.name == EXHAUSTION[0]:  # It has levels, and data cannot count.
        level = min(exhaustion(target) + 1, len(EXHAUSTION))
        conditions.give(table, target, Condition(EXHAUSTION[level - 1]))
    elif not any(_makes_needless(target, held, condition) for held in target.conditions):
        conditions.give(table, target, condition)


def exhaustion(creature: D20Creature) -> int:
    return max((level for level, name in enumerate(EXHAUSTION, 1) if creature.has(name)), default=0)


def ease_exhaustion(table: D20Table, creature: D20Creature) -> None:
    if level := exhaustion(creature):
        conditions.lift(table, creature, EXHAUSTION[level - 1], quietly=level > 1)
    if level > 1:
        conditions.give(table, creature, Condition(EXHAUSTION[level - 2]))


def cure(table: D20Table, target: D20Creature, names: Sequence[str]) -> None:
    """End the first of these that a target has. That raises nobody from 0 HP."""
    borne_now = [name for name in names if target.has(name) and target.sheet.hp]
    if borne_now and borne_now[0] not in EXHAUSTION:
        conditions.lift(table, target, borne_now[0])
    elif EXHAUSTION[0] in names and exhaustion(target):
        ease_exhaustion(table, target)
    else:
        table.record(Remark(table.ref(target), f"is not {listing(names, 'or')}."))


def repeat_saves(table: D20Table, creature: D20Creature) -> None:
    """Roll against each condition that a save ends, as its bearer's turn does."""
    moments.ride(table, creature, branches.TURN_ENDS)
    for condition in () if creature.has(DEAD) else creature.conditions:
        cause, name = condition.cause, condition.name
        needed = cause.save if cause else creature.sheet.repeats.get(name)
        if cause and flags(creature, condition, "saves only out of sight"):
            giver = table.creatures.get(cause.giver)
            is_placed = giver and positions.are_on_map(table, creature, giver)
            if giver and is_placed and positions.is_within(table, creature, giver, None):
                continue
        if needed and condition in table.current(creature).conditions:
            save = Save(*needed, dc_hidden=True, purpose=f"to end the condition {name}")
            now = bearing.facing_cause(table, creature, cause)
            save = save._replace(by=now.other, action=now.action, against=(name,))
            _count_save(table, creature, condition, passed=checks.passes(table, creature, save))


def _count_save(
    table: D20Table, creature: D20Creature, condition: Condition, *, passed: bool
) -> None:
    cause = condition.cause
    worsening = [r for r in cause.riders if r[0].startswith(branches.WORSENS)] if cause else []
    if cause and worsening:
        when, text = worsening[0]
        tally = cause.tally[0] + passed, cause.tally[1] + (not passed)
        if max(tally) < (int(when[-1]) if when[-1].isdigit() else 1):
            lasting.change(table, creature, condition, replace(cause, tally=tally))
            return
        if not passed:
            moments.play_rider(table, creature, condition, text)
    if (passed or worsening) and condition in table.current(creature).conditions:
        conditions.end(table, creature, condition)


def start_turn(table: D20Table, creature: D20Creature) -> None:
    """Play what the conditions that a creature bears or has given do as its turn starts."""
    moments.ride(table, creature, branches.TURN_STARTS)
    for bearer, condition, cause in lasting.caused(table):
        if cause.giver == creature.id and (text := dict(cause.riders).get(branches.GIVER_STARTS)):
            moments.play_rider(table, bearer, condition, text)


def after_damage(table: D20Table, creature: D20Creature, damage: int) -> None:
    """Play what a creature's conditions do as it takes damage."""
    moments.ride(table, creature, branches.DAMAGED, damage)
    for condition in table.current(creature).conditions:
        cause = condition.cause
        for when, _ in cause.riders if cause else ():
            if cause and cause.save and when.startswith(branches.SAVES_ON_DAMAGE):
                extras = {ADVANTAGE.name: "advantage"} if when.endswith("advantage") else {}
                purpose = f"to end the condition {condition.name}"
                save = Save(*cause.save, dc_hidden=True, purpose=purpose, extras=extras)
                if checks.passes(table, creature, save):
                    conditions.end(table, creature, condition)


def escape(table: D20Table, creature: D20Creature) -> None:
    """Roll to break the first hold that an action has put on a creature."""
    holds = [
        c for c in creature.conditions if c.name in HOLDS and not (c.cause and c.cause.tied_to)
    ]
    for hold in holds:
        cause, skills = hold.cause, _SKILLS_OF_ESCAPE[hold.name]
        holder = table.creatures.get(cause.giver) if cause else None
        skill = checks.best_of(table, creature, skills)
        if cause and cause.escape:
            is_free = checks.attempt(table, creature, skill, cause.escape, dc_hidden=True)
        elif holder and hold.name == "grappled":
            is_free = checks.contest(table, creature, skill, holder, ("athletics",))
        else:
            continue
        if is_free:
            conditions.end(table, creature, hold)
            lasting.tidy(table)
        return
    if holds:
        raise Refused(f"The bot does not know how {creature.name} could get free. Use /check.")
    raise Refused(f"{creature.name} is neither grappled nor restrained.")


def concentration_dc(table: D20Table, damage: int) -> int:
    return int(min(max(10, damage // 2), rule(table, "highest_concentration_dc")))


def keep_concentrating(table: D20Table, creature: D20Creature, damage: int) -> None:
    if not checks.passes(
        table, creature, Save("con", concentration_dc(table, damage), purpose="to concentrate")
    ):
        conditions.lift(table, creature, CONCENTRATING)


def _makes_needless(target: D20Creature, held: Condition, new: Condition) -> bool:
    """Check for the same condition with no end, which no save or duration must cut short."""
    if held.name != new.name or held.rounds or held.name in target.sheet.repeats:
        return False
    return held.cause is None or (held.name == PRONE and not held.cause.held)


def feet_to_rise(creature: D20Creature) -> int:
    return bearing.speed(creature) // 2 if creature.has(PRONE) else 0


def fall_prone(table: D20Table, creature: D20Creature) -> None:
    if not defences.is_immune(table, creature, PRONE):
        conditions.inflict(table, creature, PRONE)


def stand_up(table: D20Table, creature: D20Creature) -> None:
    if not creature.has(PRONE):
        raise Refused(f"{creature.name} is not prone.")
    turns.spend_on_map(table, creature, 1, "move")
    most = table.rules.speeds(table, creature).most * bearing.speed(creature)
    if turns.feet_moved(table, creature) + feet_to_rise(creature) > most:
        raise Refused(f"{creature.name} has too little movement left to stand up.")
    get_up(table, creature)


def get_up(table: D20Table, creature: D20Creature) -> None:
    """Stand a creature up if it is prone, for some of its movement."""
    if creature.has(PRONE):
        turns.spend_feet(table, creature, feet_to_rise(creature))
        conditions.lift(table, creature, PRONE)


def get_up_at_leisure(table: D20Table, creature: D20Creature) -> None:
    """Stand a creature up if it can, between one fight and the next."""
    if bearing.speed(creature) and not turns.is_out(table, creature):
        conditions.lift(table, creature, PRONE)
