"""Facts: the named things that a modifier or an action can depend on, as in `if close`."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import takewhile
from typing import NamedTuple, Protocol, cast

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import darkness, positions
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20.actions.model import REACTION, Action
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import (
    CONDITIONS,
    CREATURE_TYPES,
    DAMAGE_TYPES,
    MAGICAL,
    PROPERTIES,
    SIZES,
    SURPRISED,
)
from turnkeeper_rules.refusal import Refused

from . import charging, lately, wielding

STATES = (
    *CONDITIONS,
    SURPRISED,
    "asleep",
    "turned",
    "cursed",
    "diseased",
    "marked",
    "singled out",
    "wounded",
    "spent",
)
"""The conditions that a fact or an immunity can name."""
_WITLESS = 3
_RATINGS = ("0", "1/8", "1/4", "1/2", *map(str, range(1, 31)))
_TARGET_HAS = "target has feature "
ENGAGED, HAS_ATTACKED, HIT_BY_THEM = "target is engaged", "it has attacked", "just hit by them"
IN_SIGHT = "target is in sight"
HIT, MISS, HARMLESS_HIT = "a hit", "a miss", "a harmless hit"


class Situation(NamedTuple):
    """A roll or a moment, from the side of the creature whose modifier or action is in question."""

    table: D20Table
    me: D20Creature
    other: D20Creature | None = None
    """Its target, or its attacker."""
    action: Action | None = None
    """What is being used, by either of them."""
    feet: int | None = None
    advantage: bool = False
    giver: str | None = None
    """The id of whoever gave the condition."""
    against: Collection[str] = ()
    """The conditions and types of damage that a save would ward off."""
    properties: Collection[str] = ()
    """Of whatever deals some damage."""
    disadvantage: bool = False
    is_proficient: bool = False
    """In the skill that is being checked."""


class _Sight(Protocol):
    """Of the ruleset. Senses are passive actions, and reading an action needs this module."""

    def sees(self, watcher: D20Creature, other: D20Creature, feet: int | None = None) -> bool: ...

    def senses(self, watcher: D20Creature, feet: int | None) -> set[str]: ...


def _sight(now: Situation) -> _Sight:
    return cast(_Sight, now.table.rules)


_LONGEST_LIMB = 60
"""In feet: the reach of a roper."""


def _is_ranged(now: Situation) -> bool:
    return now.action is not None and now.action.is_ranged(now.feet)


def _is_close(now: Situation) -> bool:
    """Without a map, any attack but a shot is from within 5 ft."""
    if now.feet is not None:
        return now.feet <= SQUARE_FEET
    # A conjured weapon strikes in melee while its caster stands far off.
    is_remote = now.action is not None and (now.action.reach or 0) > _LONGEST_LIMB
    return not _is_ranged(now) and not is_remote


def _sees_giver(now: Situation) -> bool:
    giver = now.table.creatures.get(now.giver or "")
    if giver is None:
        return now.giver is None
    return _sight(now).sees(now.me, giver) and positions.is_within(now.table, now.me, giver, None)


def _is_target_in_sight(now: Situation) -> bool:
    """Whoever is blind can still pick themselves, and nobody hides from their own side."""
    me, target = now.me, now.other
    if target is None or target.id == me.id or (target.side == me.side and target.has("hiding")):
        return True
    feet = positions.distance(now.table, me, target) if now.feet is None else now.feet
    return _sight(now).sees(me, target, feet)


def _is_giver_by_target(now: Situation) -> bool:
    giver = now.table.creatures.get(now.giver or "")
    return not (giver and now.other) or positions.is_next_to(now.table, giver, now.other)


def _is_ally_by_target(now: Situation) -> bool:
    table, me, target = now[:3]
    allies = (c for c in table.fighters if c.side == me.side and c.id != me.id and not c.hidden)
    return target is not None and any(
        not turns.is_out(table, ally) and positions.is_next_to(table, ally, target)
        for ally in allies
    )


def _is_engaged(now: Situation) -> bool:
    """Without a map, an ally must have attacked the target in melee since its own last turn."""
    table, me, target = now[:3]
    if target and table.in_combat(me) and not positions.is_on_map(table, target):
        return lately.opening_on(target) in me.sheet.lately
    return _is_ally_by_target(now)


def _size(creature: D20Creature) -> int:
    return list(SIZES).index(str(creature.sheet.stats.get("size", "medium")))


def _is_no_larger(size: int, now: Situation) -> bool:
    return now.other is not None and _size(now.other) <= size


def _is_of_type(name: str, now: Situation) -> bool:
    return now.other is not None and now.other.sheet.stats.get("type", "humanoid") == name


def _is_spell(now: Situation) -> bool:
    return now.action is not None and now.action.level is not None


def _has_property(name: str, now: Situation) -> bool:
    is_own = now.action is not None and name in now.action.properties
    return is_own or name in now.properties or (name == MAGICAL and _is_spell(now))


def _is_with(trait: str, now: Situation) -> bool:
    return wielding.is_with(trait, now.action)


def _wears(kinds: tuple[str, ...], now: Situation) -> bool:
    return wielding.wears(now.me, kinds)


def _is_magic(now: Situation) -> bool:
    """The poison on a magic sword is not."""
    action = now.action
    return _is_spell(now) or bool(action and MAGICAL in action.properties and not action.bonus)


def _is_under_level(level: int, now: Situation) -> bool:
    return now.action is not None and now.action.level is not None and now.action.level < level


def _is_rated_up_to(most: str, now: Situation) -> bool:
    rating = now.other and now.other.sheet.stats.get("cr")
    return str(rating) in _RATINGS[: _RATINGS.index(most) + 1]


def _is_bloodied(creature: D20Creature | None) -> bool:
    return creature is not None and creature.sheet.hp * 2 <= creature.sheet.max_hp


def _is_against(name: str, now: Situation) -> bool:
    return name in now.against


def _bears(name: str, now: Situation) -> bool:
    return now.me.has(name)


def _target_bears(name: str, now: Situation) -> bool:
    return now.other is not None and now.other.has(name)


def _target_bears_mine(name: str, now: Situation) -> bool:
    borne = now.other.conditions if now.other else ()
    return any(c.name == name and c.cause and c.cause.giver == now.me.id for c in borne)


def held_by(table: D20Table, holder: D20Creature) -> list[D20Creature]:
    """List the living creatures that one is grappling."""
    living = (creature for creature in table.creatures.values() if not creature.has(DEAD))
    return [c for c in living if _target_bears_mine("grappled", Situation(table, holder, c))]


def _holds_others(count: int, now: Situation) -> bool:
    others = [c for c in held_by(now.table, now.me) if not now.other or c.id != now.other.id]
    return len(others) >= count


def _has_swallowed(now: Situation) -> bool:
    living = (creature for creature in now.table.creatures.values() if not creature.has(DEAD))
    return any(_target_bears_mine("swallowed", Situation(now.table, now.me, c)) for c in living)


def _has_feature(creature: D20Creature | None, name: str) -> bool:
    listed = creature.sheet.stats.get("features", "") if creature else ""
    return name in str(listed).lower().split(", ")


def _has_own_feature(name: str, now: Situation) -> bool:
    """A last word `type` stands for the target's."""
    type = str(now.other.sheet.stats.get("type", "humanoid")) if now.other else ""
    return _has_feature(now.me, name.replace(" type", f" {type}"))


def _is_near_feature(name: str, now: Situation) -> bool:
    table, me = now[:2]
    return any(
        _has_feature(other, name) and positions.is_within(table, me, other, 30)
        for other in turns.each_standing(table)
    )


def _is_first_round(now: Situation) -> bool:
    return now.table.fight is not None and now.table.fight.round == 1


def _is_yet_to_act(now: Situation) -> bool:
    fight = now.table.fight
    if not (fight and now.other and _is_first_round(now)):
        return False
    later = takewhile(lambda slot: slot.key not in fight.current, reversed(fight.order))
    return any(now.other.id in slot.members for slot in later)


def _is_ally_near(now: Situation) -> bool:
    table, me = now[:2]
    allies = (c for c in turns.each_standing(table) if c.side == me.side and c.id != me.id)
    return any(
        _sight(now).sees(me, ally) and positions.is_within(table, me, ally, 30) for ally in allies
    )


def _is_fighting(now: Situation) -> bool:
    is_foe = now.other is not None and now.other.side != now.me.side
    return is_foe and now.table.fight is not None and now.table.fight.round > 0


def _has_charged(feet: int, now: Situation) -> bool:
    return charging.has_charged(now.table, now.me, now.other, feet)


def _is_using(name: str, now: Situation) -> bool:
    """An opportunity attack is a copy of its action, so this goes by the steps."""
    action = cast(_Armed, now.table.rules).action_named(now.me, name)
    return action is not None and now.action is not None and action.steps is now.action.steps


class _Armed(Protocol):
    """A sheet's actions are read with these facts, so they are found by way of the ruleset."""

    def action_named(self, creature: D20Creature, name: str) -> Action | None: ...


OF_THE_TARGET: dict[str, Callable[[Situation], object]] = {
    "ally": lambda now: now.other and now.other.side == now.me.side,
    "target is witless": lambda now: (
        now.other and (now.other.sheet.number("int") or 10) <= _WITLESS
    ),
    "target is charmable": lambda now: (
        now.other and "charmed" not in str(now.other.sheet.stats.get("immune", ""))
    ),
    "target can tire": lambda now: (
        now.other and "exhaustion" not in str(now.other.sheet.stats.get("immune", ""))
    ),
    **{f"{name} or smaller": partial(_is_no_larger, size) for size, name in enumerate(SIZES)},
    **{name: partial(_is_of_type, name) for name in CREATURE_TYPES},
}
"""These pick out whom an action affects, and do not stop it from being used."""
FOR_THE_GM = (
    *("by ear", "by eye", "by smell", "in sunlight", "in bright light", "in dim light"),
    *("underwater", "in snow", "among rocks", "target is in metal"),
)
"""The bot cannot know these. Short of a condition of that name, they are false, and it says so."""
_FACTS: dict[str, Callable[[Situation], object]] = {
    "close": _is_close,
    "ranged": _is_ranged,
    "melee": lambda now: now.action and now.action.bonus and not _is_ranged(now),
    "spell": _is_spell,
    "magic": _is_magic,
    "weapon": lambda now: now.action and now.action.bonus and not _is_spell(now),
    "bloodied": lambda now: _is_bloodied(now.me),
    "hurt": lambda now: now.me.sheet.hp < now.me.sheet.max_hp,
    "target is bloodied": lambda now: _is_bloodied(now.other),
    "target has not acted": _is_yet_to_act,
    "first round": _is_first_round,
    "fighting": _is_fighting,
    "ally within 30": _is_ally_near,
    "seen by them": lambda now: now.other and _sight(now).sees(now.other, now.me, now.feet),
    "seen truly": lambda now: now.other and _sight(now).senses(now.other, now.feet),
    "advantage": lambda now: now.advantage,
    "disadvantage": lambda now: now.disadvantage,
    "proficient": lambda now: now.is_proficient,
    "itself": lambda now: now.other and now.other.id == now.me.id,
    "its turn": lambda now: not now.table.in_combat(now.me) or turns.is_up(now.table, now.me),
    "holding": lambda now: held_by(now.table, now.me),
    "holding another": partial(_holds_others, 1),
    "it has swallowed": _has_swallowed,
    "it sees them": lambda now: now.other and _sight(now).sees(now.me, now.other, now.feet),
    IN_SIGHT: _is_target_in_sight,
    "it can move": lambda now: (
        now.table.rules.speed(now.me) and not turns.is_out(now.table, now.me)
    ),
    "giver in sight": _sees_giver,
    "giver is known": lambda now: now.giver,
    **dict.fromkeys(
        ("against giver", "from giver"), lambda now: now.other and now.other.id == now.giver
    ),
    "giver next to target": _is_giver_by_target,
    "ally next to target": _is_ally_by_target,
    ENGAGED: _is_engaged,
    HAS_ATTACKED: lambda now: lately.has_attacked(now.table, now.me),
    "target is hurt": lambda now: now.other and now.other.sheet.hp < now.other.sheet.max_hp,
    "target is too big": lambda now: now.other and _size(now.other) > _size(now.me) + 1,
    **{f"charged {feet}": partial(_has_charged, feet) for feet in charging.DISTANCES},
    **OF_THE_TARGET,
    **{name: partial(_has_property, name) for name in PROPERTIES},
    **{name: partial(_bears, name) for name in FOR_THE_GM},
    "in bright light": lambda now: (
        now.me.has("in bright light")
        or (darkness.falls(now.table) and darkness.is_lit(now.table, now.me, "bright"))
    ),
    "target is in metal": partial(_target_bears, "in metal"),
}
_FAMILIES = "against poisoned", "it is prone", "target is prone", "target is grappled by it"
_LISTED = *_FACTS, *_FAMILIES, "under level 7", "holding 2 others", "using Bite", "finesse"
"""What a refusal offers: one example of each family that follows."""
_FACTS |= {
    **{name: partial(_is_against, name) for name in (HIT, MISS, HARMLESS_HIT)},
    HIT_BY_THEM: lambda now: (
        now.other and now.other.name in lately.in_this_turn(now.table, now.me, lately.HIT_BY)
    ),
    "beside its last target": lambda now: (
        now.other and lately.is_beside_last_target(now.table, now.me, now.other)
    ),
    "opportunity attack": lambda now: (
        now.action and now.action.cost == REACTION and not now.action.trigger
    ),
    "the rest is long": partial(_is_against, "long"),
    "it can act": lambda now: not turns.is_out(now.table, now.me),
    "it has moved": lambda now: turns.feet_moved(now.table, now.me),
    "it is creeping": lambda now: (
        2 * turns.feet_moved(now.table, now.me) <= now.table.rules.speed(now.me)
    ),
    **{name: partial(_is_with, name) for name in wielding.WEAPON_TRAITS},
    **{name: partial(_wears, kinds) for name, kinds in wielding.WORN.items()},
    **{f"against {name}": partial(_is_against, name) for name in (*STATES, *DAMAGE_TYPES)},
    **{f"it is {name}": partial(_bears, name) for name in STATES},
    **{f"target is {name}": partial(_target_bears, name) for name in STATES},
    **{f"target is {name} by it": partial(_target_bears_mine, name) for name in STATES},
    **{f"target is up to cr {cr}": partial(_is_rated_up_to, cr) for cr in _RATINGS},
    **{f"under level {level}": partial(_is_under_level, level) for level in range(1, 10)},
    **{f"holding {count} others": partial(_holds_others, count) for count in range(2, 11)},
}
_NAMING: dict[str, Callable[[str, Situation], bool]] = {
    "using ": _is_using,
    "near ": _is_near_feature,
    "it has feature ": _has_own_feature,
    "it bears ": _bears,
    "it has hit with ": lambda name, now: lately.has_hit_with(now.table, now.me, name),
    "target bears its ": _target_bears_mine,
    _TARGET_HAS: lambda name, now: _has_feature(now.other, name),
}
"""After each of these comes a name from a sheet."""


def hold(facts: Iterable[str], now: Situation) -> bool:
    """Check clauses such as `if advantage or ally next to target` and `unless close`."""
    return all(
        any(_holds(name, now) for name in _names(clause)) == clause.startswith("if")
        for clause in facts
    )


def _holds(name: str, now: Situation) -> object:
    if name in _FACTS:
        return _FACTS[name](now)
    start = next(filter(name.startswith, _NAMING))
    return _NAMING[start](name.removeprefix(start), now)


def require_known(facts: Iterable[str]) -> None:
    for name in (name for clause in facts for name in _names(clause) if name not in _FACTS):
        if name.startswith(tuple(_NAMING)):
            continue
        known = listing(_LISTED, "or", most=len(_LISTED))
        advice = f"After “if” can come {known}."
        raise Refused(f"The bot cannot tell whether {quote(name)}. {advice}")


def are_open(facts: Iterable[str], now: Situation) -> bool:
    """Check for clauses that do not hold, but would if the GM said so."""
    failing = [clause for clause in facts if not hold([clause], now)]
    return bool(failing) and all(set(_names(clause)) & set(FOR_THE_GM) for clause in failing)


def are_of_the_target(clause: str) -> bool:
    return all(name in OF_THE_TARGET or name.startswith(_TARGET_HAS) for name in _names(clause))


def _names(clause: str) -> list[str]:
    return re.split(r" or (?!smaller)", clause.partition(" ")[2])
