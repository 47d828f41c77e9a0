"""The fight as one creature knows it, and what each result would be worth to its side."""

from typing import NamedTuple

from propcache.api import cached_property

from turnkeeper_rules.core.combat import fights, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.tactics import LONGEST, Ploy
from turnkeeper_rules.core.map import darkness, doors, fog, paths, positions, sight
from turnkeeper_rules.core.map.squares import Block, mask_of
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import PARTY, AnyCreature, Orders
from turnkeeper_rules.core.model.table import AnyTable

from . import duels
from .duels import Outlook, Profile

EARSHOT = 60
"""The feet of walking over which a fight is heard."""

_HEALTH = {"unhurt": 1, "hurt": 0.75, "bloodied": 0.375, "reeling": 0.125, "down": 0}
"""The share of its health that each word is taken to mean."""
_RANGE_STEP = 30
_HEALING = 0.7
"""Health that is given back counts for less than harm, since a fight is won by ending it."""
_LAST_RESORT = 1e-6


class Known(NamedTuple):
    """A creature, as the side that is choosing believes it to be."""

    creature: AnyCreature
    """With the usual foe's sheet and gear, if its own are a secret."""
    profile: Profile
    health: tuple[int, int]
    """What it has left, and the most."""
    threat: float
    block: Block | None
    is_secret: bool


class View:
    """What one creature knows at one moment. Of health, that is only the word that players see."""

    def __init__(self, table: AnyTable, creature: AnyCreature, orders: Orders) -> None:
        self.table, self.orders, self.tactics = table, orders, table.rules.require_tactics()
        self.creature = table.current(creature)
        self.me = self.known(self.creature)

    @cached_property
    def foes(self) -> list[Known]:
        """Those whom it knows of and may attack, in the order of joining."""
        return list(map(self.known, known_foes(self.table, self.creature, self.orders)))

    @cached_property
    def allies(self) -> list[Known]:
        """The living of its side, itself included."""
        me = self.creature
        return [
            self.me if ally is me else self.known(ally)
            for ally in self.table.fighters
            if ally.side == me.side and not ally.has(DEAD)
            if me.is_monster or ally is me or not ally.hidden
        ]

    @cached_property
    def horizon(self) -> float:
        """The turns for which the fight looks set to last."""
        me, table = self.creature, self.table
        side = sum([turns.is_standing(table, c) for c in table.fighters if c.side == me.side])
        pace = self.me.threat * max(1, side)
        return max(1, min(LONGEST, sum([foe.health[0] for foe in self.foes]) / pace))

    def feet_to(self, other: Known) -> int | None:
        return self.me.block.feet_to(other.block) if self.me.block and other.block else None

    def worth(self, ploy: Ploy, target: Known, feet: int | None, *, is_pressed: bool) -> float:
        """Return the harm to its side that one use of a ploy on one target would prevent."""
        if ploy.worth:
            return ploy.worth * self.me.threat
        duel = self.me.profile, ploy.parts, target.profile, target.health, _rounded(ploy, feet)
        if ploy.meant_for != "foes":
            return self._of_helping(target, duels.outlook(*duel, False, is_pressed))
        opening = self.tactics.opening(self.table, self.creature, ploy, target.creature)
        plain = opening < 1 and self._of_harming(target, duels.outlook(*duel, False, is_pressed))
        opened = opening and self._of_harming(target, duels.outlook(*duel, True, is_pressed))
        return plain + opening * (opened - plain)

    def _of_harming(self, foe: Known, outlook: Outlook) -> float:
        (harm, hindrance, lasting), horizon = outlook, self.horizon
        progress = harm / (foe.health[0] or 1)
        hindered = hindrance and hindrance * min(lasting, horizon) * (1 - progress)
        worth = foe.threat * (horizon * progress + hindered)
        # A sleeper is better left asleep, but not when it is the only foe.
        return max(worth, _LAST_RESORT * (progress + _LAST_RESORT))

    def _of_helping(self, ally: Known, outlook: Outlook) -> float:
        (left, most), danger = ally.health, max((foe.threat for foe in self.foes), default=0)
        is_about_to_fall = 4 * left <= most or (2 * left <= most and left <= danger)
        saved = min(1, -outlook.harm / max(left, danger, 1)) if is_about_to_fall else 0
        helped = -outlook.hindrance * min(outlook.turns, self.horizon)
        return ally.threat * (self.horizon * _HEALING * saved + helped)

    def known(self, creature: AnyCreature) -> Known:
        table = self.table
        is_secret = self.creature.side == PARTY != creature.side and table.hides_stats(creature)
        key = creature.id, is_secret
        if (judged := table.judged.get(key)) is None or judged[0] is not creature:
            judged = table.judged[key] = creature, _judge(table, creature, is_secret)
        known: Known = judged[1]
        if table.map:
            known = known._replace(block=positions.block_of(table, creature))
        if is_secret:  # It is taken for a match for oneself.
            scale = max(1, self.me.health[1] // known.health[1])
            health = scale * known.health[0], scale * known.health[1]
            return Known(known.creature, known.profile, health, self.me.threat, known.block, True)
        return known


def _judge(table: AnyTable, creature: AnyCreature, is_secret: bool) -> Known:
    rules, settings = table.rules, tuple(table.options.items())
    share = _HEALTH[fights.health_word(table, creature)]
    reserve = rules.require_tactics().hidden_reserve(creature)
    will_rise = rules.will_rise(creature)
    if is_secret:
        usual = duels.usual_foe(rules, settings).creature
        creature = replace(creature, sheet=usual.sheet, items=usual.items)
        reserve = min(0, reserve)
    profile, most = duels.profile(rules, settings, creature), rules.health(creature).most
    left = max(1, round(share * most + reserve)) if share else int(will_rise)
    return Known(creature, profile, (left, max(left, most)), profile.threat, None, is_secret)


def known_foes(table: AnyTable, creature: AnyCreature, orders: Orders) -> list[AnyCreature]:
    """List the known foes who stand or will rise, and a fallen one that the GM has named."""
    rules, notices = table.rules, table.rules.require_tactics().notices
    others = [c for c in table.fighters if c.side != creature.side and not c.hidden]
    foes = [
        foe
        for foe in others
        if turns.is_standing(table, foe) and notices(creature, foe) and not rules.is_absent(foe)
    ]
    foes += filter(rules.will_rise, others)
    named = table.creatures.get(orders.target) if orders.target and creature.is_monster else None
    if named and table.has_joined(named) and table.rules.is_down(named) and not named.has(DEAD):
        is_open = named.side != creature.side and not named.hidden
        foes += [named] if is_open and named not in foes else []
    if not positions.is_on_map(table, creature):
        return foes
    if not creature.is_monster:
        unlocated = fog.out_of_sight(table, PLAYERS)
        return [foe for foe in foes if foe.id not in unlocated]
    if in_sight := _seen_by_side(table, creature, foes):
        return in_sight
    if table.board.is_unseen(creature.id):
        return []
    return _within_earshot(table, creature, foes) if fog.is_on(table) else foes


def _seen_by_side(
    table: AnyTable, monster: AnyCreature, foes: list[AnyCreature]
) -> list[AnyCreature]:
    """One that lies unseen learns only from allies who are fighting within earshot."""
    terrain = positions.require_map(table).terrain
    allies = [c for c in turns.each_standing(table) if c.side == monster.side and not c.hidden]
    if table.board.is_unseen(monster.id):
        allies = _within_earshot(table, monster, allies)
    if darkness.falls(table):
        foes = [foe for foe in foes if any(_makes_out(table, c, foe) for c in (monster, *allies))]
    eyes = mask_of(
        terrain, filter(None, (positions.block_of(table, c) for c in (monster, *allies)))
    )
    return [
        foe
        for foe in foes
        if not (block := positions.block_of(table, foe))
        or (sight.seen_from(terrain, block.squares) & eyes).any()
    ]


def _makes_out(table: AnyTable, monster: AnyCreature, foe: AnyCreature) -> bool:
    is_near = positions.is_next_to(table, monster, foe)
    return is_near or not darkness.hides(table, foe, watcher=monster)


def _within_earshot(
    table: AnyTable, listener: AnyCreature, others: list[AnyCreature]
) -> list[AnyCreature]:
    near = [c for c in others if (positions.distance(table, listener, c) or EARSHOT + 1) <= EARSHOT]
    if not near:
        return []
    terrain, tokens = doors.all_open(positions.require_map(table).terrain), table.board.tokens
    heard = paths.routes(terrain, 1, tokens[listener.id].at).within(EARSHOT)
    return [other for other in near if heard[tokens[other.id].at.y, tokens[other.id].at.x]]


def _rounded(ploy: Ploy, feet: int | None) -> int | None:
    """Round a distance up to one that is as good, so that few duels are needed."""
    if feet is None or feet <= SQUARE_FEET:
        return feet and SQUARE_FEET
    limits = (limit for limit in (ploy.best_within, ploy.reach) if limit and limit >= feet)
    return min((-(-feet // _RANGE_STEP) * _RANGE_STEP, *limits))
