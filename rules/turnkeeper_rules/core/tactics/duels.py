"""What a ploy does on average, found by trying it in a duel for each way that its checks can go.

A duel depends only on two profiles and its circumstances. So its result can be kept, and it cannot
depend on anything that the chooser should not know.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.interface.tactics import Circumstances, Ploy
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.options import Value
from turnkeeper_rules.core.model.state import AnyCreature, Cause, Condition, Creature, Fight
from turnkeeper_rules.core.model.table import AnyTable, Controller, Table
from turnkeeper_rules.core.odds.branches import AveragingDice, every_outcome
from turnkeeper_rules.refusal import Refused

Settings = tuple[tuple[str, Value], ...]
"""A table's options."""

_USER, _TARGET, _ALLY = "user", "target", "ally"
_FROM_USER = Cause(giver=_USER, action="ploy")
_UNBEATABLE = (1000, 1000)
_MOST_BRANCHES = 200
_LEAST_THREAT = 0.1
"""As a share of the usual foe's. Even the harmless must be beaten in the end."""
_UNKNOWN_HINDRANCE = 0.05
"""For a condition that changes nothing in a duel, and was presumably given for a reason."""


class Outlook(NamedTuple):
    """What one use of a ploy does to one target, on average."""

    harm: float
    """The health that it loses. Healing is negative."""
    hindrance: float
    """The share of its fighting that it loses in each turn. Help is negative."""
    turns: float


class Profile:
    """A creature apart from its name, place and health. Those that are alike share one."""

    def __init__(self, rules: AnyRuleset, settings: Settings, creature: AnyCreature) -> None:
        self.rules, self.settings, self.tactics = rules, settings, rules.require_tactics()
        borne = (
            Condition(held.name, effect=held.effect, cause=held.cause and _FROM_USER)
            for held in creature.conditions
            if not (held.cause and held.cause.zone)
        )
        self.creature: AnyCreature = Creature(
            id=_USER, name=_USER, sheet=creature.sheet, items=creature.items, conditions=(*borne,)
        )

    def table(self, dice: DiceSource) -> AnyTable:
        options = dict(self.settings)
        return Table(rules=self.rules, dice=dice, options=options, controller=Controller.GM)

    @cached_property
    def ploys(self) -> Sequence[Ploy]:
        return self.tactics.ploys(self.table(AveragingDice(())), self.creature)

    @cached_property
    def unhindered(self) -> "Profile":
        plain = replace(self.creature, conditions=())
        return profile(self.rules, self.settings, plain) if self.creature.conditions else self

    @cached_property
    def harms(self) -> dict[Ploy, float]:
        """The harm that a whole turn of each ploy does to the usual foe."""
        foe, actions = usual_foe(self.rules, self.settings), self.rules.actions_per_turn
        uses = (actions(self.creature) or 1) // self.tactics.fewest_actions

        def harm(ploy: Ploy) -> float:
            if ploy.is_harmless:
                return 0
            at = Circumstances(None if ploy.is_ranged else ploy.best_within)
            once = sum(_duel(self, part, foe, _UNBEATABLE, at).harm for part in ploy.parts)
            return once * min(2, ploy.targets) * (1 if ploy.once else uses / ploy.pace)

        return {ploy: harm(ploy) for ploy in self.ploys if ploy.meant_for == "foes"}

    @cached_property
    def offence(self) -> float:
        """The harm that it does in a turn. What is limited counts for a turn in three."""
        if turns.is_out(self.table(AveragingDice(())), self._standing):
            return 0
        usual = max((harm for ploy, harm in self.harms.items() if not ploy.is_limited), default=0)
        return (2 * usual + max(self.harms.values(), default=0)) / 3

    @cached_property
    def threat(self) -> float:
        """What it is worth to stop it for a turn, whatever hinders it just now."""
        least = _LEAST_THREAT * (usual_foe(self.rules, self.settings).offence or 1)
        return max(least, self.unhindered.offence)

    @cached_property
    def frailty(self) -> float:
        """The harm that the usual foe's attack does to it."""
        foe = usual_foe(self.rules, self.settings)
        return _duel(foe, foe.ploys[0].parts[0], self, _UNBEATABLE, Circumstances()).harm

    @cached_property
    def _standing(self) -> AnyCreature:
        return self.tactics.for_duel(self.creature, *_UNBEATABLE)


class _Lookup:
    """Finds a profile by a creature's traits, and makes it from the creature if there is none."""

    def __init__(self, rules: AnyRuleset, settings: Settings, creature: AnyCreature) -> None:
        self.arguments = rules, settings, creature
        borne = tuple([(held.name, held.effect, not held.cause) for held in creature.conditions])
        self.key: Hashable = rules.key, settings, rules.require_tactics().traits(creature), borne

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Lookup) and self.key == other.key


def profile(rules: AnyRuleset, settings: Settings, creature: AnyCreature) -> Profile:
    return _shared(_Lookup(rules, settings, creature))


@lru_cache(maxsize=2048)
def _shared(lookup: _Lookup) -> Profile:
    return Profile(*lookup.arguments)


@lru_cache(maxsize=64)
def usual_foe(rules: AnyRuleset, settings: Settings) -> Profile:
    table = Table(rules=rules, dice=AveragingDice(()), options=dict(settings))
    stats = rules.stats.parse(rules.require_tactics().usual_foe)
    return Profile(rules, settings, sheets.create(table, _USER, _USER, stats))


@lru_cache(maxsize=16384)
def outlook(
    user: Profile,
    parts: tuple[str, ...],
    target: Profile,
    health: tuple[int, int],
    feet: int | None,
    has_opening: bool,
    is_pressed: bool,
) -> Outlook:
    """Weigh one use of a ploy on a target that has so much health left, out of so much."""
    circumstances = Circumstances(feet, has_opening, is_pressed)
    duels = [_duel(user, part, target, health, circumstances) for part in parts]
    harm = min(health[0], sum(duel.harm for duel in duels))
    hindrances = [
        (sum(chance * _hindrance(target, after) for after, chance in duel.left_as), duel.turns)
        for duel in duels
    ]
    return Outlook(harm, *max(hindrances, key=lambda pair: abs(pair[0]) * pair[1]))


class _Duel(NamedTuple):
    harm: float
    left_as: tuple[tuple[Profile, float], ...]
    """Each way that the target's conditions can change, with its chance."""
    turns: float


@lru_cache(maxsize=16384)
def _duel(
    user: Profile, name: str, target: Profile, health: tuple[int, int], circumstances: Circumstances
) -> _Duel:
    rules, tactics, start = user.rules, user.tactics, user.table(AveragingDice(()))
    ours = start.put(replace(user._standing, side=_USER))
    is_ally = any(name in ploy.parts and ploy.meant_for != "foes" for ploy in user.ploys)
    theirs = tactics.for_duel(target.creature, *health)
    theirs = start.put(replace(theirs, id=_TARGET, side=_USER if is_ally else _TARGET))
    if circumstances.has_opening:
        start.put(replace(ours, id=_ALLY, conditions=()))
    start.fight = Fight(members=tuple(start.creatures))

    def fight(dice: DiceSource) -> AnyCreature:
        table = start.copy(dice)
        with suppress(Refused):
            tactics.try_out(table, ours, name, theirs, circumstances)
        return table.current(theirs)

    def strength(creature: AnyCreature) -> float:
        is_standing = turns.is_standing(start, creature)
        left = is_standing * (rules.health(creature).left + tactics.hidden_reserve(creature))
        return left + rules.will_rise(creature)

    harm = in_all = lasting = 0.0
    left_as = defaultdict[Profile, float](float)
    for after, exact in islice(every_outcome(fight, AveragingDice), _MOST_BRANCHES):
        in_all += (chance := float(exact))
        harm += chance * (strength(theirs) - strength(after))
        if after.conditions != theirs.conditions and strength(after) and strength(theirs):
            changed = replace(target.creature, conditions=after.conditions)
            left_as[profile(rules, user.settings, changed)] += chance
            new = [held for held in after.conditions if held not in theirs.conditions]
            lasting = max(lasting, *map(tactics.turns_borne, new or theirs.conditions))
    return _Duel(harm / in_all, tuple((p, c / in_all) for p, c in left_as.items()), lasting)


def _hindrance(before: Profile, after: Profile) -> float:
    """Return the share of its fighting that a change of conditions costs a creature."""
    plain, speed = before.unhindered, before.rules.speed
    offence = (before.offence - after.offence) / plain.threat
    defence = (after.frailty - before.frailty) / (plain.frailty or 1)
    slowing = (speed(before.creature) - speed(after.creature)) / (speed(plain.creature) or 1)
    names = [{held.name for held in side.creature.conditions} for side in (before, after)]
    measured = max(-1, min(1.5, offence + 0.4 * defence + 0.15 * slowing))
    return measured or _UNKNOWN_HINDRANCE * (names[1] > names[0])
