"""Choosing: which ploy, on whom, and from where."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from propcache.api import cached_property

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.tactics import Ploy
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.aiming import Aiming
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square

from .footwork import Footwork, Spot
from .view import Known, View

_THRIFT = 0.8
"""What is limited must be this much better than what is not."""
_TRIFLE = 0.05
"""Nothing is spent, and nobody is helped, for less than this share of a turn's fighting."""
_POTSHOT = 0.3
"""A shot that is worth less than this share of a turn in melee is not worth stopping for."""
_FOES_WEIGHED = 8
"""On a map, only this many of the nearest foes are weighed as single targets."""
_PLACES_TRIED = 2


class Plan(NamedTuple):
    worth: float
    ploy: Ploy
    targets: Sequence[Known]
    spot: Spot
    aim: Square | None = None


class Planner:
    """Finds the best thing that a creature can do next, within its orders."""

    def __init__(self, view: View) -> None:
        self.view, self.table, self.creature = view, view.table, view.creature
        self.footwork = Footwork(view)

    @cached_property
    def ploys(self) -> Sequence[Ploy]:
        """All that its orders allow, whether or not the turn has room for them."""
        view, orders = self.view, self.view.orders
        ploys = view.me.profile.ploys
        if orders.weapon or orders.style is None:
            return view.tactics.ordered(self.table, self.creature, ploys, orders.weapon)
        return ploys if orders.spend else [ploy for ploy in ploys if not ploy.is_limited]

    @cached_property
    def favourite(self) -> Ploy | None:
        """The ploy that decides at what distance it likes to fight."""
        harms, style = self.view.me.profile.unhindered.harms, self.view.orders.style
        ploys = [ploy for ploy in self.ploys if ploy.meant_for == "foes"]

        def liking(ploy: Ploy) -> tuple[bool, bool, float]:
            # Of two that are about as good, the safer is better.
            harm = harms.get(ploy, 0) * ploy.appeal * (1.2 if ploy.is_ranged else 1)
            return not ploy.is_limited, not _is_against(style, ploy), harm

        return max(ploys, key=liking, default=None)

    @cached_property
    def foes(self) -> list[Known]:
        """Those that its orders put first come first, and then the nearest."""
        view = self.view
        if view.me.block is None and not self._ranks:
            return view.foes
        return sorted(view.foes, key=lambda foe: (self._rank(foe), self._remoteness(foe)))

    def best(self, barred: Callable[[Ploy], bool]) -> Plan | None:
        view, table, creature = self.view, self.table, self.creature
        if 0 < turns.actions_left(table, creature) < view.tactics.fewest_actions:
            return None
        can_use, by_worth = view.tactics.can_use, attrgetter("worth")
        usable = [p for p in self.ploys if not barred(p) and can_use(table, creature, p)]
        if not (usable and view.foes):
            return None
        quick = (plan for ploy in usable if ploy.goes_first for plan in self._worthwhile(ploy))
        if first := max(quick, key=by_worth, default=None):
            return first
        attacks: list[Plan] = []
        others: list[Plan] = []
        for ploy in usable:
            if not ploy.goes_first:
                (attacks if ploy.meant_for == "foes" else others).extend(self._worthwhile(ploy))
        attack = max(attacks, key=self._order, default=None)
        if attack and not self._would_rather_close_in(attack):
            others.append(attack)
        return max(others, key=by_worth, default=None)

    def _worthwhile(self, ploy: Ploy) -> list[Plan]:
        is_attack = ploy.meant_for == "foes" and not ploy.goes_first
        is_thrifty = not is_attack or (ploy.is_limited and not self.view.orders.weapon)
        least = _TRIFLE * self.view.me.threat if is_thrifty else 0
        return [plan for plan in self._plans(ploy) if plan.worth > least]

    def _order(self, plan: Plan) -> tuple[bool, int, bool, bool, float]:
        """Rank an attack: by the style and target ordered, by how it looks, then by its worth."""
        is_in_style = not _is_against(self.view.orders.style, plan.ploy)
        rank = min(map(self._rank, plan.targets)) if self._ranks else 0
        return (
            is_in_style,
            -rank,
            not plan.ploy.is_last_resort,
            not self._turns_away(plan),
            plan.worth,
        )

    def _turns_away(self, plan: Plan) -> bool:
        """Check for a throw past the foe at hand, or a walk that gives that foe a free attack."""
        if not self._at_hand or plan.ploy.area or (plan.spot.to and plan.spot.is_safe):
            return False
        return self._at_hand.isdisjoint(target.creature.id for target in plan.targets)

    @cached_property
    def _at_hand(self) -> set[str]:
        """The foes next to it, if it does the most harm hand to hand."""
        if not (near := self.footwork.next_to(self.footwork.here)):
            return set()
        harms = self.view.me.profile.unhindered.harms
        usual = (ploy for ploy in self.ploys if not ploy.is_limited)
        hardest = max(usual, key=lambda ploy: harms.get(ploy, 0) * ploy.appeal, default=None)
        return {foe.creature.id for foe in near} if hardest and not hardest.is_ranged else set()

    def _would_rather_close_in(self, plan: Plan) -> bool:
        """Check for orders to go for a foe, or a shot that is not worth stopping for."""
        footwork, first = self.footwork, self.foes[0]
        if first.block is None or not footwork.may_move or footwork.ward:
            return False
        if (favourite := self.favourite) is None:
            return False
        orders = self.view.orders
        is_off_target = first.creature.id == orders.target and first not in plan.targets
        is_charging = orders.style == "charge" and not (favourite.is_ranged or self._at_hand)
        if is_off_target or (is_charging and plan.ploy.is_ranged):
            return footwork.survey.within(first.creature, favourite.reach) is not None
        is_potshot = plan.ploy.reach != favourite.reach and not favourite.is_ranged
        if not is_potshot or footwork.next_to(plan.spot) or any(footwork.spots(favourite, first)):
            return False
        close_up = self.view.worth(favourite, first, SQUARE_FEET, is_pressed=False)
        return (
            plan.worth < _POTSHOT * close_up
            and self.view.tactics.can_dash(self.table, self.creature)
            and footwork.survey.within(first.creature, favourite.best_within) is not None
        )

    def _plans(self, ploy: Ploy) -> Iterator[Plan]:
        view, footwork = self.view, self.footwork
        if ploy.meant_for == "foes":
            among = self.foes
        else:
            among = [view.me] if ploy.meant_for == "self" and not ploy.area else view.allies
        if ploy.area and view.me.block:
            yield from self._placements(ploy, ploy.area, among)
            return
        here, pace_here = footwork.here, self._pace(ploy, footwork.here)
        for target, spot in self._approaches(ploy, among):
            worth, targets = self._worth(ploy, target, spot), [target]
            if ploy.targets > 1 and worth > 0:
                reached = (
                    o for o in among if o is not target and footwork.reaches(spot, o, ploy.reach)
                )
                more = [(self._worth(ploy, other, spot), other) for other in reached]
                more = sorted((m for m in more if m[0] > 0), key=lambda m: -m[0])[
                    : ploy.targets - 1
                ]
                worth += sum(gain for gain, _ in more)
                targets += [other for _, other in more]
            pace = pace_here if spot is here else self._pace(ploy, spot)
            yield Plan(worth * pace, ploy, targets, spot)

    def _approaches(self, ploy: Ploy, among: Sequence[Known]) -> list[tuple[Known, Spot]]:
        me, footwork = self.view.me, self.footwork
        if me.block is None:
            return [(target, footwork.here) for target in among]
        return [
            (target, spot)
            for target in among[:_FOES_WEIGHED]
            if target is me or not self._is_hopeless(ploy, target)
            for spot in ([footwork.here] if target is me else footwork.spots(ploy, target))
        ]

    def _is_hopeless(self, ploy: Ploy, target: Known) -> bool:
        """Spare the search for a way to an ally who needs nothing."""
        is_help = ploy.meant_for != "foes" and target.block is not None
        return is_help and self.view.worth(ploy, target, None, is_pressed=False) <= 0

    def _worth(self, ploy: Ploy, target: Known, spot: Spot) -> float:
        here, there = spot.block, target.block
        feet = here.feet_to(there) if here and there else self.view.orders.distance
        is_shot = ploy.meant_for == "foes" and (ploy.reach or 0) != SQUARE_FEET
        is_pressed = bool(here and is_shot and self.footwork.next_to(spot))
        return self.view.worth(ploy, target, feet, is_pressed=is_pressed)

    def _pace(self, ploy: Ploy, spot: Spot) -> float:
        """Return the share of a use's worth that each action gains, in this turn and the next."""
        table, creature = self.table, self.creature
        scale = spot.appeal * ploy.appeal * (_THRIFT if ploy.is_limited else 1)
        if (a_turn := table.rules.actions_per_turn(creature)) is None:
            return scale / ploy.pace
        left = turns.actions_left(table, creature)
        if spot.actions + self.view.tactics.fewest_actions > left:
            return 0
        if ploy.once:
            return scale / (spot.actions + ploy.setup + 1)
        return scale * (1 - (spot.actions + ploy.setup) / (left + a_turn + 1)) / ploy.pace

    def _placements(self, ploy: Ploy, area: Area, among: Sequence[Known]) -> Iterator[Plan]:
        """Place an area from where it stands and, if that may be better, from a few other spots."""
        view, footwork = self.view, self.footwork
        placed = {known.creature.id: known for known in among if known.block}
        worths = {
            id: view.worth(ploy, known, None, is_pressed=False) for id, known in placed.items()
        }
        if self._ranks and ploy.meant_for == "foes":
            worths = {id: worth / (1 + self._rank(placed[id])) for id, worth in worths.items()}
        if not any(worth > 0 for worth in worths.values()):
            return
        spared = [
            other.id
            for other in self.table.fighters
            if ploy.meant_for == "foes" and not other.has(DEAD) and other.id not in placed
            if (other.side == self.creature.side and not ploy.spares) or self._has_fallen(other.id)
        ]
        near = area.range if area.has_point else max(SQUARE_FEET, area.feet // 2)
        others = (known for known in placed.values() if known is not view.me)
        spots = [footwork.spot_within(other, near) for other in list(others)[:_PLACES_TRIED]]
        for spot in dict.fromkeys([footwork.here, *filter(None, spots)]):
            trial = self.table.copy(self.table.dice) if spot.to else self.table
            if spot.to:
                positions.put(trial, self.creature, replace(footwork.survey.token, at=spot.to))
            aiming = Aiming(trial, self.creature, area)
            if aim := aiming.best_by(worths, spared):
                caught = [placed[c.id] for c in aiming.foreseen(aim) if c.id in placed]
                worth = sum(worths[known.creature.id] for known in caught)
                yield Plan(worth * self._pace(ploy, spot), ploy, caught, spot, aim)

    def _has_fallen(self, id: str) -> bool:
        foe = self.table.creatures[id]
        return foe.side != self.creature.side and not foe.hidden and self.table.rules.is_down(foe)

    def _remoteness(self, foe: Known) -> tuple[bool, bool, int]:
        is_in_sight = self.footwork.reaches(self.footwork.here, foe, None)
        return foe.block is None, not is_in_sight, self.view.feet_to(foe) or 0

    def _rank(self, foe: Known) -> int:
        return self._ranks.get(foe.creature.id, 0)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """Each foe's place by its orders, from 0. Foes of one rank are left to the weighing."""
        view, orders, ward = self.view, self.view.orders, self.footwork.ward
        if not (orders.target or orders.prefers or ward or orders.style is None):
            return {}
        hit_by = turns.begun_fight(self.table).hit_by
        order = {foe.creature.id: place for place, foe in enumerate(view.foes)}

        def threatens(foe: Known) -> bool:
            if ward and ward.block and foe.block:
                return ward.block.feet_to(foe.block) <= SQUARE_FEET
            return ward is not None and hit_by.get(ward.creature.id) == foe.creature.id

        def preference(foe: Known) -> tuple[float, ...]:
            match orders.prefers:
                case "weakest":
                    return (foe.health[0],)
                case "strongest":
                    return -foe.threat, -foe.health[1]
                case "casters":
                    return (not view.tactics.is_caster(foe.creature),)
                case "whoever hit me":
                    return (hit_by.get(self.creature.id) != foe.creature.id,)
            if orders.style is None:
                return *self._remoteness(foe), order[foe.creature.id]
            return self._remoteness(foe) if orders.prefers else ()

        keys = {
            foe.creature.id: (foe.creature.id != orders.target, not threatens(foe), preference(foe))
            for foe in view.foes
        }
        places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
        return {id: places[key] for id, key in keys.items()}


def _is_against(style: str | None, ploy: Ploy) -> bool:
    return style == ("charge" if ploy.is_ranged else "keep away")
