"""Playing a creature's turn: under standing orders, for an absent GM, or in a simulated fight."""

from collections.abc import Callable
from contextlib import suppress

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.tactics import Ploy
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import movement, reach
from turnkeeper_rules.core.map.positions import OutOfReach
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import AnyCreature, Orders
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.odds.branches import AveragingDice
from turnkeeper_rules.refusal import Refused

from . import nerve
from .plans import Plan, Planner
from .view import View, known_foes

MOST_CHOICES = 60
"""In one turn, whatever its ploys give it."""


def with_defaults(creature: AnyCreature, orders: Orders) -> Orders:
    """Fill in what orders leave open. A style that stays None means a plain attack."""
    spend = creature.player is None if orders.spend is None else orders.spend
    is_smart = creature.player is None or spend
    style = orders.style or ("smart" if is_smart else None)
    is_complete = (spend, style) == (orders.spend, orders.style)
    return orders if is_complete else replace(orders, spend=spend, style=style)


def take_turn(table: AnyTable, creature: AnyCreature, orders: Orders) -> None:
    """Spend the rest of a turn. Raises `Refused` if nothing at all has been done in it."""
    table.controller = Controller.ORDERS
    if creature.player is None:
        nerve.check_nerve(table, creature)
    creature = table.current(creature)
    if not (nerve.wants_out(table, creature, orders) and nerve.break_off(table, creature)):
        _Turn(table, creature, with_defaults(creature, orders)).play()


def act_between_turns(table: AnyTable, creature: AnyCreature) -> None:
    """Use the best of what a creature can do after another's turn, if any of it is of use."""
    orders = with_defaults(creature, replace(creature.orders or Orders(), weapon=None))
    controller, table.controller = table.controller, Controller.ORDERS
    try:
        with suppress(Refused), table.attempt():
            planner = Planner(View(table, creature, orders))
            if plan := planner.best(lambda ploy: False):
                _carry_out(planner, plan)
    finally:
        table.controller = controller


def is_stuck(table: AnyTable) -> bool:
    """Check that nobody who is standing can see a foe, or reach one by opening doors."""
    return len(reach.cut_off(table)) == len(list(turns.each_standing(table)))


class _Turn:
    def __init__(self, table: AnyTable, creature: AnyCreature, orders: Orders) -> None:
        self.table, self.creature, self.orders = table, creature, orders
        self.tactics = table.rules.require_tactics()
        self.has_acted = creature.id in turns.begun_fight(table).acted
        self.has_backed_off = False
        self.refusals: dict[Ploy | str, Refused] = {}

    def play(self) -> None:
        table, creature = self.table, self.creature
        planner = Planner(View(table, creature, self.orders))
        self.tactics.get_ready(table, creature)
        if may_spend := bool(self.orders.spend):
            self.tactics.allow_spending(table, creature)
        self.has_acted |= self.tactics.finish_off(table, table.current(creature), may_spend)
        for _ in range(MOST_CHOICES):
            if not self._can_go_on():
                return
            if table.current(creature) is not planner.creature or self.has_acted:
                planner = Planner(View(table, creature, self.orders))
            if not self._choose(planner):
                break
        is_free = self.orders.style is not None and not planner.creature.hidden
        if is_free and self._can_go_on() and known_foes(table, planner.creature, self.orders):
            self._try("bide", lambda: self.tactics.bide(table, table.current(creature)))
        if not self.has_acted:
            raise next(iter(self.refusals.values()), None) or _why_not(planner)

    def _can_go_on(self) -> bool:
        table, creature = self.table, self.creature
        return turns.actions_left(table, creature) > 0 and not turns.is_out(
            table, table.current(creature)
        )

    def _choose(self, planner: Planner) -> bool:
        """Do the next thing, and return False if there is none."""
        if self._should_step_back(planner) and self._back_off(planner):
            return True
        if plan := planner.best(self.refusals.__contains__):
            self._try(plan.ploy, lambda: _carry_out(planner, plan))
            return True
        return self._reposition(planner)

    def _should_step_back(self, planner: Planner) -> bool:
        """Check for a shooter with a foe upon it, to whom a step back is worth what it costs."""
        if planner.view.me.block is None or not self._likes_distance(planner):
            return False
        near, me = planner.footwork.next_to(planner.footwork.here), planner.view.me
        if not turns.counts_actions(self.table, self.creature) or self.orders.style == "keep away":
            return bool(near)
        is_spare = turns.actions_left(self.table, self.creature) % self.tactics.fewest_actions
        return any(is_spare or foe.threat > me.threat for foe in near)

    def _likes_distance(self, planner: Planner) -> bool:
        is_free = self.orders.style in ("smart", "keep away") and not self.has_backed_off
        return is_free and planner.favourite is not None and planner.favourite.is_ranged

    def _back_off(self, planner: Planner) -> bool:
        ploy, at_any_cost = planner.favourite, self.orders.style == "keep away"
        self.has_backed_off = ploy is not None and self._try(
            "back off", lambda: planner.footwork.back_off(ploy, at_any_cost=at_any_cost)
        )
        return self.has_backed_off

    def _reposition(self, planner: Planner) -> bool:
        """With nothing to use from here, go where the next turn will start best."""
        table, footwork = self.table, planner.footwork
        is_ambusher = planner.creature.hidden and not table.board.is_unseen(self.creature.id)
        if planner.view.me.block is None or is_ambusher or not planner.foes:
            return False
        if (ploy := planner.favourite) is None:
            return False
        may_dash = self.tactics.can_dash(table, planner.creature)
        goals, feet = planner.foes, ploy.best_within if self.orders.style else ploy.reach
        if footwork.ward:
            goals, feet = [footwork.ward], SQUARE_FEET
        is_named = goals[0].creature.id == self.orders.target
        if any(
            footwork.reaches(footwork.here, goal, feet) for goal in goals[: 1 if is_named else None]
        ):
            return self._likes_distance(planner) and self._back_off(planner)
        if not may_dash and self.orders.style is None:
            return False
        if self.orders.style == "smart" and not ploy.is_ranged and _can_await(planner):
            feet = table.rules.speed(planner.creature)
            if self.has_acted and footwork.reaches(footwork.here, goals[0], feet):
                return False
            feet = SQUARE_FEET if footwork.reaches(footwork.here, goals[0], feet) else feet
        return self._try("close in", lambda: footwork.close_in(goals, feet, may_dash=may_dash))

    def _try(self, what: Ploy | str, action: Callable[[], bool]) -> bool:
        """Do something, unless the rules refuse it. Then it is not tried again in this turn."""
        if what in self.refusals:
            return False
        try:
            with self.table.attempt():
                is_done = action()
        except Refused as refusal:
            self.refusals[what] = refusal
            return False
        self.has_acted |= is_done
        return is_done


def _can_await(planner: Planner) -> bool:
    """Check that no foe can shoot. To run right up to such foes would give them a free turn."""
    foes = planner.foes
    return not any(f.is_secret or any(ploy.is_ranged for ploy in f.profile.ploys) for f in foes)


def _why_not(planner: Planner) -> Refused:
    """Say why there was nothing to do, in the words of the rule that is in the way if one is."""
    table, creature, ploy = planner.table, planner.creature, planner.favourite
    if not planner.foes:
        where = "in sight" if turns.foes_standing(table, creature) else "left to attack"
        return Refused(f"{creature.name} has no foe {where}.")
    try:
        trial, foe = table.copy(AveragingDice(())), table.current(planner.foes[0].creature)
        planner.view.tactics.use(trial, creature, [foe], Attack(weapon=ploy.name if ploy else None))
    except OutOfReach:
        pass
    except Refused as refusal:
        return refusal
    return Refused(f"{creature.name} can get at no foe.")


def _carry_out(planner: Planner, plan: Plan) -> bool:
    """Walk to a plan's spot and use its ploy, unless something on the way calls for a new plan."""
    table, creature = planner.table, planner.creature
    if plan.spot.to:
        before = dict(table.creatures)
        movement.walk(planner.footwork.survey, plan.spot.to)
        token = table.board.tokens.get(creature.id)
        if before != dict(table.creatures) or token is None or token.at != plan.spot.to:
            return True
    targets = [] if plan.aim else [table.current(target.creature) for target in plan.targets]
    attack = Attack(weapon=plan.ploy.name, distance=planner.view.orders.distance, aim=plan.aim)
    planner.view.tactics.use(table, table.current(creature), targets, attack)
    return True
