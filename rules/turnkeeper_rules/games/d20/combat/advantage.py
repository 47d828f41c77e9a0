"""Advantage and disadvantage: rolling with them, and what gives them in fifth edition."""

from collections.abc import Collection
from typing import NamedTuple

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import ASLEEP, UNCONSCIOUS
from turnkeeper_rules.core.effects.borne import Bonus
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.events import D20Roll
from turnkeeper_rules.games.d20.options import ADVANTAGE, is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import DODGING, PETRIFIED, PRONE

_LYING = (PRONE, UNCONSCIOUS, ASLEEP)
_DEFENCELESS = (UNCONSCIOUS, "paralyzed", "paralysed", ASLEEP)
_MOTIONLESS = (*_DEFENCELESS, PETRIFIED, "stunned")
HELD = ("grappled", "restrained")
INCAPACITATED = (*_MOTIONLESS, "incapacitated")


class Reasons(NamedTuple):
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()

    def with_asked(self, extras: Extras) -> "Reasons":
        asked = ADVANTAGE.read(extras)
        if asked == "advantage":
            return self._replace(advantages=("", *self.advantages))
        return self._replace(disadvantages=("", *self.disadvantages)) if asked else self


def roll(
    table: D20Table,
    bonus: int,
    reasons: Reasons,
    effects: tuple[Bonus, ...] = (),
    *,
    low_is_good: bool = False,
) -> D20Roll:
    """Roll a d20, or two if there is only advantage or only disadvantage."""
    count = 2 if bool(reasons.advantages) != bool(reasons.disadvantages) else 1
    faces = tuple([table.dice.roll(20) for _ in range(count)])
    keep = max if bool(reasons.advantages) != low_is_good else min
    return D20Roll(faces, keep(faces), bonus, effects, *reasons)


def on_attack(
    table: D20Table, attacker: D20Creature, target: D20Creature, action: Action, feet: int | None
) -> Reasons:
    if is_old_school(table):
        return Reasons()
    exposed = [*_borne(target, (*_MOTIONLESS, "blinded", "restrained")), *_helpless(target)]
    covered = _borne(target, ("invisible",))
    if target.has(DODGING) and _sees(target, attacker):
        covered += _dodging(target)
    if not _is_close(action, feet):
        covered += [PRONE] if target.has(*_LYING) else []
    else:
        exposed += _borne(target, (PRONE,))
    hindered = _borne(attacker, ("blinded", "frightened", "poisoned", PRONE, "restrained"))
    if action.range and feet is not None and action.is_ranged(feet):
        hindered += ["long range"] if feet > action.range[0] else []
        hindered += ["a foe within 5 ft"] if _is_threatened(table, attacker) else []
    return Reasons(
        (*_borne(attacker, ("invisible",)), *(f"target {each}" for each in exposed)),
        (*hindered, *(f"target {each}" for each in covered)),
    )


def makes_hits_critical(target: D20Creature, action: Action, feet: int | None) -> str | None:
    """Return the condition that turns any hit on a target into a critical one."""
    conditions = _borne(target, _DEFENCELESS) or _helpless(target)
    return conditions[0] if conditions and _is_close(action, feet) else None


def makes_hits_certain(target: D20Creature, action: Action, feet: int | None) -> str | None:
    """Return the condition that lets an old-school melee attack hit without a roll."""
    conditions = _borne(target, (*_DEFENCELESS, PETRIFIED)) or _helpless(target)
    return conditions[0] if conditions and not action.is_ranged(feet) else None


def on_check(table: D20Table, creature: D20Creature) -> Reasons:
    hindered = () if is_old_school(table) else _borne(creature, ("frightened", "poisoned"))
    return Reasons((), tuple(hindered))


def on_save(creature: D20Creature, ability: str) -> Reasons:
    if ability != "dex":
        return Reasons()
    return Reasons(tuple(_dodging(creature)), tuple(_borne(creature, ("restrained",))))


def fails_save(creature: D20Creature, ability: str) -> str | None:
    """Return the condition that makes a creature fail a save without a roll."""
    return next(iter(_borne(creature, _MOTIONLESS)), None) if ability in ("str", "dex") else None


def _borne(creature: D20Creature, names: Collection[str]) -> list[str]:
    return [each.name for each in creature.conditions if each.name in names]


def _helpless(creature: D20Creature) -> list[str]:
    """List the conditions of a GM's own making that leave a creature helpless."""
    conditions = (each for each in creature.conditions if each.name not in _MOTIONLESS)
    return [each.name for each in conditions if each.effect and each.effect.helpless]


def _dodging(creature: D20Creature) -> list[str]:
    return [] if creature.has(*INCAPACITATED, *HELD) else _borne(creature, (DODGING,))


def _is_close(action: Action, feet: int | None) -> bool:
    """Check for an attack from within 5 ft. Without a map, that is any but a shot."""
    return not action.is_ranged(None) if feet is None else feet <= SQUARE_FEET


def _is_threatened(table: D20Table, creature: D20Creature) -> bool:
    near = positions.neighbours(table, creature) if positions.is_on_map(table, creature) else []
    foes = (each for each in near if each.side != creature.side and not each.hidden)
    return any(not turns.is_out(table, each) and _sees(each, creature) for each in foes)


def _sees(watcher: D20Creature, other: D20Creature) -> bool:
    return not watcher.has("blinded") and not other.has("invisible")
