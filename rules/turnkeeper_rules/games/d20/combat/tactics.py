"""What a creature can do when the bot plays it: any action on its sheet."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.tactics import SHOT_FEET, Circumstances, Ploy, Tactics
from turnkeeper_rules.core.interface.values import UNARMED, Attack
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import Condition, Effect, Item
from turnkeeper_rules.games.d20.actions import choosing, library, metamagic, offering, uses, using
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import (
    ACTION,
    BONUS_ACTION,
    FREE,
    LEGENDARY,
    ONE_ATTACK,
    REACTION,
    Action,
    Clause,
    Deal,
    Gain,
    LayZone,
)
from turnkeeper_rules.games.d20.actions.run import Run
from turnkeeper_rules.games.d20.actions.steps.beings import HP, Become
from turnkeeper_rules.games.d20.actions.steps.casting_time import Takes
from turnkeeper_rules.games.d20.actions.steps.prowess import Strike
from turnkeeper_rules.games.d20.effects import facts
from turnkeeper_rules.games.d20.effects.conditions import flags
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.vocabulary import COMPULSIONS
from turnkeeper_rules.games.d20.gear import stock
from turnkeeper_rules.games.d20.options import ADVANTAGE, is_old_school
from turnkeeper_rules.games.d20.sheet import ACTION as ACTION_STAT
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.terms import CONCENTRATING, HOLDS, PRONE
from turnkeeper_rules.refusal import Refused

from . import conditions, economy, finishing, judgment, means, morale

_FEET_FOR_EACH_TARGET = {"cone": 10, "line": 30, "wall": 30, "radius": 5, "cube": 5, "emanation": 5}
"""Without a map, an area catches one creature for each so many feet of its size."""
_ZONE_TURNS = 2
_SPARE_BODY_TURNS = 1.5
_EXTRA_ACTION = Gain("extra action")
_ANIMAL_INTELLIGENCE = 3
_OPENINGS = "ally next to target", facts.ENGAGED


class D20Tactics(Tactics[Sheet, Item]):
    usual_foe = (
        "hp 30, ac 14, str 14, dex 14, con 14, int 12, wis 12, cha 12, save 14; "
        "action Strike: +5, 1d8+3 slashing"
    )

    finish_off = staticmethod(finishing.finish_off)
    allow_spending = staticmethod(judgment.allow_spending)

    def traits(self, creature: D20Creature) -> Hashable:
        own = library.of(creature)
        return (own, *stock.consumables(creature)) if creature.items else own

    def for_duel(self, creature: D20Creature, left: int, most: int) -> D20Creature:
        """Leave out reactions and whatever else may be held back, which a foe cannot foresee."""
        held_back = {
            name
            for name, action in library.actions(creature).items()
            if action.trigger and (action.cost != FREE or not action.is_free)
        }
        optional = {f"{ACTION_STAT} {name}" for name in held_back}
        stats = {key: value for key, value in creature.sheet.stats.items() if key not in optional}
        listed = library.of(creature).sources
        never = {name: "never" for name in held_back if name in listed}
        borne = tuple(
            _in_a_duel(creature, c) for c in creature.conditions if c.name != CONCENTRATING
        )
        sheet = Sheet(hp=left, max_hp=most, stats=stats, reactions=never)
        return replace(creature, sheet=sheet, conditions=borne)

    def hidden_reserve(self, creature: D20Creature) -> float:
        return creature.sheet.temp_hp

    def turns_borne(self, condition: Condition) -> float:
        cause, turns = condition.cause, super().turns_borne(condition)
        if condition.name == PRONE or (cause and cause.once):
            return 0.4
        if cause and cause.until:
            return 1
        return min(turns, 2) if cause and (cause.save or cause.escape) else turns

    def ploys(self, table: D20Table, creature: D20Creature) -> list[Ploy]:
        carried = {} if is_old_school(table) else stock.consumables(creature)
        actions = {**carried, **library.actions(creature)}.items()
        own = (Named(name, a) for name, a in actions if a.is_chosen and not a.has(Takes))
        # A wight touches, and leaves the draining to the GM. It would never rather punch.
        touches = any(a.bonus and a.is_free and _ploy(Named(n, a)).is_harmless for n, a in actions)
        fists = _ploy(Named(UNARMED, library.UNARMED_STRIKE.action))
        ploys = [ploy for named in own for ploy in _ways_to_use(creature, named)]
        return [*ploys, fists._replace(is_last_resort=touches)]

    def ordered(
        self, table: D20Table, creature: D20Creature, ploys: Sequence[Ploy], weapon: str | None
    ) -> list[Ploy]:
        chosen = choosing.chosen(creature, weapon)
        if chosen == library.UNARMED_STRIKE:
            chosen = chosen._replace(name=UNARMED)
        if not economy.left(table, creature, ACTION):
            rest = economy.attacks_left(table, creature) or ()
            return [ploy for ploy in ploys if ploy.name in rest and (weapon or not ploy.is_limited)]
        if weapon:
            uses.require(creature, chosen)
        return [ploy._replace(goes_first=False) for ploy in _ways_to_use(creature, chosen)]

    def can_use(self, table: D20Table, creature: D20Creature, ploy: Ploy) -> bool:
        if (chosen := means.of(creature)[ploy]) is None:
            return False
        action = chosen.action
        if (action.cost == LEGENDARY) == turns.is_up(table, creature):
            return False
        if _is_spare_body(action) and (creature.sheet.true_form or not _is_failing(creature)):
            return False
        return (
            _has_time_for(table, creature, chosen)
            and economy.allows_hand(table, creature, action)
            and (action.level is None or economy.may_cast(table, creature, chosen))
            and judgment.is_timely(table, creature, action)
        )

    def can_dash(self, table: D20Table, creature: D20Creature) -> bool:
        return economy.left(table, creature, ACTION) > 0

    def opening(
        self, table: D20Table, attacker: D20Creature, ploy: Ploy, target: D20Creature
    ) -> float:
        if not (wanted := _openings(library.of(attacker))):
            return False
        return any(facts.hold([fact], Situation(table, attacker, target)) for fact in wanted)

    def notices(self, creature: D20Creature, foe: D20Creature) -> bool:
        return not foe.has("hiding")

    def is_caster(self, creature: D20Creature) -> bool:
        actions = library.actions(creature).values()
        return creature.has(CONCENTRATING) or any(action.level is not None for action in actions)

    def opens_doors(self, creature: D20Creature) -> bool:
        return (creature.sheet.number("int") or 10) > _ANIMAL_INTELLIGENCE

    def try_out(
        self,
        duel: D20Table,
        user: D20Creature,
        name: str,
        target: D20Creature,
        circumstances: Circumstances,
    ) -> None:
        feet, _, is_pressed = circumstances
        [chosen] = using.parts_of(duel, user, library.find(user, name), Attack())
        # Nobody concentrates in a duel, so what concentration held would end at once.
        action, first = replace(chosen.action, concentration=False), chosen.action.steps[0]
        chosen = chosen._replace(action=action)
        if not facts.hold(action.facts, Situation(duel, user, target, action, feet)):
            return
        is_awkward = is_pressed and action.is_ranged(feet) and not is_old_school(duel)
        attack = Attack(
            distance=feet,
            amount=_from_pool(user, chosen, target),
            extras={ADVANTAGE.name: "disadvantage"} if is_awkward else {},
        )
        Run(duel, user, chosen, attack, action.shaping.adds_once).play(
            first.steps if isinstance(first, LayZone) else action.steps, [target]
        )

    def use(
        self, table: D20Table, creature: D20Creature, targets: Sequence[D20Creature], attack: Attack
    ) -> None:
        chosen = name, action = library.find(creature, attack.weapon or UNARMED)
        if action.level:
            is_quick = economy.left(table, creature, BONUS_ACTION) and economy.may_cast(
                table, creature, chosen._replace(action=replace(action, cost=BONUS_ACTION))
            )
            metamagic.volunteer(table, creature, chosen, is_quick=bool(is_quick))
            creature = table.current(creature)
        if chosen.name == choosing.default_name(creature) and not action.area:
            attack = replace(attack, weapon=None)  # This leaves out any part that is limited.
        if action.takes_group:
            amount = _from_pool(creature, chosen, targets[0] if targets else creature)
            attacks.attack_group(table, creature, targets, replace(attack, amount=amount))
        else:
            target = _open_target(table, creature, action, targets[0])
            attacks.attack_once(table, creature, target, attack)
        if action.cost == FREE and creature.id in table.creatures:
            economy.use_once(table, creature, economy.this_turn(table, name))

    def get_ready(self, table: D20Table, creature: D20Creature) -> None:
        if creature.has(PRONE) and table.rules.speed(creature):
            with suppress(Refused):
                conditions.stand_up(table, creature)
        if creature.is_monster and economy.legendary_left(table, creature):
            economy.mark(table, creature, economy.PLAYED)

    def bide(self, table: D20Table, creature: D20Creature) -> bool:
        if is_old_school(table) or not economy.left(table, creature, ACTION):
            return False
        _use_on_self(table, creature, "Escape" if creature.has(*HOLDS) else "Dodge")
        return True

    def break_away(self, table: D20Table, creature: D20Creature) -> None:
        if table.rules.threats(table, creature) and economy.left(table, creature, ACTION):
            with suppress(Refused):
                _use_on_self(table, creature, "Disengage")

    def check_nerve(self, table: D20Table, creature: D20Creature) -> None:
        if is_old_school(table) and creature.sheet.number("morale"):
            morale.check(table, [creature])


@lru_cache(maxsize=1024)
def _openings(own: library.Repertoire) -> list[str]:
    return [f"if {fact}" for fact in _OPENINGS if own.mentions(fact)]


def _ways_to_use(creature: D20Creature, chosen: Named) -> Iterator[Ploy]:
    """Yield a ploy for an action, or one for each routine of a multiattack."""
    name, action = chosen
    if action.cost == REACTION:
        return
    for routine in action.routines:
        parts = [library.find(creature, part) for count, part in routine for _ in range(count)]
        singles = [_ploy(part) for part in parts]
        shortest = min(singles, key=lambda ploy: ploy.best_within or float("inf"))
        yield Ploy(
            name,
            tuple(part for single in singles for part in single.parts),
            reach=min(filter(None, (single.reach for single in singles)), default=None),
            best_within=shortest.best_within,
            is_ranged=shortest.is_ranged,
            is_limited=not action.is_free or any(single.is_limited for single in singles),
            pace=action.legendary,
        )
    if action.steps:
        yield _ploy(chosen)


def _ploy(chosen: Named) -> Ploy:
    name, action = chosen
    area, is_for_foes = action.placed_area, offering.is_for_foes(action) and not action.on_self
    is_for_foes = is_for_foes or bool(area and action.harms)
    repeats = action.missiles[0] if action.missiles else _ZONE_TURNS if _lingers(action) else 1
    normal = action.range[0] if action.range and action.is_ranged(None) else action.reach
    best_within = normal or (SQUARE_FEET if action.bonus and action.range else action.farthest)
    is_extra = _EXTRA_ACTION in action.steps
    deals = any(isinstance(step, Deal) and step.parts for step in action.every_step)
    clauses = [step for step in action.every_step if isinstance(step, Clause)]
    worth = 0 if deals else max((clause.worth for clause in clauses), default=0)
    return Ploy(
        name,
        (name,) * repeats,
        "foes" if is_for_foes else "self" if action.on_self or is_extra else "allies",
        reach=action.farthest,
        best_within=best_within,
        is_ranged=(best_within or SHOT_FEET) >= SHOT_FEET and not (area and not area.has_point),
        area=area,
        spares=action.side is not None,
        targets=action.most_targets
        or (max(1, area.feet // _FEET_FOR_EACH_TARGET[area.shape]) if area else 1),
        is_limited=not action.is_free,
        goes_first=action.cost not in (ACTION, ONE_ATTACK, LEGENDARY)
        and not action.has(Deal, Strike),
        pace=action.legendary,
        appeal=0.3 if name == UNARMED else 1,
        is_harmless=not (deals or clauses),
        worth=worth
        or float(is_extra or judgment.is_a_breather(action))
        or _SPARE_BODY_TURNS * _is_spare_body(action),
    )


def _open_target(
    table: D20Table, creature: D20Creature, action: Action, planned: D20Creature
) -> D20Creature:
    """A duel cannot show whom a creature holds or has attacked, so a plan may need another foe."""
    if not action.facts or facts.hold(action.facts, Situation(table, creature, planned, action)):
        return planned
    foes = (
        foe
        for foe in turns.each_foe_standing(table, creature)
        if not foe.hidden and positions.is_within(table, creature, foe, action.farthest)
        if facts.hold(action.facts, Situation(table, creature, foe, action))
    )
    return next(foes, planned) if planned.side != creature.side else planned


def _has_time_for(table: D20Table, creature: D20Creature, chosen: Named) -> bool:
    name, action = chosen
    if action.has(Gain) and _EXTRA_ACTION in action.steps:
        # One more action is of use only after the first, with a foe at hand.
        return economy.has_attacked(table, creature) and not economy.left(table, creature, ACTION)
    if action.cost == FREE or action.once_per_turn:
        return not economy.has_used(table, creature, economy.this_turn(table, name))
    cost = ACTION if action.cost == ONE_ATTACK else action.cost
    if economy.left(table, creature, cost) >= (action.legendary if cost == LEGENDARY else 1):
        return True
    return cost == ACTION and name in (economy.attacks_left(table, creature) or ())


def _in_a_duel(bearer: D20Creature, condition: Condition) -> Condition:
    """A duel has no turns or sides, so losing control of either counts as being unable to act."""
    is_lost = any(
        flags(bearer, condition, flag) for flag in (*COMPULSIONS, "changes sides", "no attacks")
    )
    effect = condition.effect or Effect()
    return replace(condition, effect=replace(effect, no_actions=True)) if is_lost else condition


@by_identity
def _is_spare_body(action: Action) -> bool:
    """Check for a shape that takes no slot, and has hit points of its own to lose."""
    shapes = (step for step in action.steps if isinstance(step, Become))
    return action.on_self and action.level is None and any(HP not in s.keeps for s in shapes)


def _is_failing(creature: D20Creature) -> bool:
    return 3 * creature.sheet.hp <= creature.sheet.max_hp


def _lingers(action: Action) -> bool:
    return action.has(LayZone) and action.has(Deal)


def _from_pool(user: D20Creature, chosen: Named, target: D20Creature) -> int | None:
    """Return how much to draw, for an action that heals from a pool."""
    if chosen.action.heals is None or chosen.action.heals.formula:
        return None
    pools = [uses.left(user, name) for name in uses.drawn_on(user, chosen)]
    return max(1, min((target.sheet.max_hp - target.sheet.hp, *pools)))


def _use_on_self(table: D20Table, creature: D20Creature, name: str) -> None:
    attacks.attack_group(table, creature, [creature], Attack(weapon=name))
