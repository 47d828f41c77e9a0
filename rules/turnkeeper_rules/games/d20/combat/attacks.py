"""The attack roll: what helps and hinders it, the AC that it must reach, and its verdict."""

from dataclasses import replace
from typing import NamedTuple

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.effects.modifiers import (
    ADD,
    AGAINST_IT,
    AT_LEAST,
    BASE,
    CRIT,
    DAMAGE_TO_IT,
    DISADVANTAGE,
)
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import cover, positions
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import When
from turnkeeper_rules.games.d20.effects import bearing, facts, light, moments, nearby, noting
from turnkeeper_rules.games.d20.effects.conditions import sees
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.moments import Moment
from turnkeeper_rules.games.d20.effects.vocabulary import FIGHTS_UNSEEN, NO_ADVANTAGE, ONES_AGAIN
from turnkeeper_rules.games.d20.events import Attacked, D20Roll, Verdict
from turnkeeper_rules.games.d20.options import RESULT, is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, modifier

from . import rolls, swaying

_FORCED: dict[str | None, Verdict] = {"hit": "hit", "miss": "miss", "critical": "critical"}
_HALF_COVER = 2
_FOR_WANT_OF_SIGHT = {"unless seen by them", "unless it sees them"}


class Armor(NamedTuple):
    ac: int
    reasons: tuple[str, ...]


def roll(
    ours: Situation, name: str, bonus: Formula, attack: Attack, decoy: Armor | None = None
) -> Attacked:
    """Roll and record an attack, from the attacker's situation."""
    table, attacker, theirs = ours.table, ours.me, _seen_by_target(ours)
    target, (ac, reasons) = theirs.me, decoy or armor(ours)
    who = table.ref(attacker), table.ref(target)
    forced, certain = (
        _FORCED.get(RESULT.read(attack.extras)),
        bearing.flagging(theirs, "certain hits"),
    )
    sure = f"target {certain}" if certain else bearing.flagging(ours, "never misses")
    if forced or sure:
        why = "" if forced else sure or ""
        table.record(attacked := Attacked(*who, name, None, ac, forced or "hit", why))
        return attacked
    helping = bearing.applying(ours, "attacks", "", ONES_AGAIN) + light.on_attack(ours)
    exposing = bearing.applying(theirs, AGAINST_IT)
    if (helping or exposing) and bearing.flagging(ours, FIGHTS_UNSEEN):
        helping, exposing = _as_if_seen(helping), _as_if_seen(exposing)
    edge = rolls.asked(attack.extras).with_modifiers(helping).hindered_by(*_hindrances(ours))
    edge = rolls.with_own_edge(edge.with_modifiers(exposing, "target "), ours)
    if edge.advantages and bearing.flagging(theirs, NO_ADVANTAGE):
        edge = edge._replace(advantages=())
    if not edge.disadvantages:
        edge = edge.hindered_by(*_guarded(theirs))
    rolls.tell_what_is_open(ours, "attacks")
    lowest_critical = min((m.amount.flat for _, m in helping if m.does == CRIT), default=20)
    defenceless = bearing.flagging(theirs, "critical hits")
    deadly = (
        f"target {defenceless}" if defenceless else bearing.flagging(ours, "automatic criticals")
    )

    def judge(face: int, total: int) -> tuple[Verdict, str]:
        if face == 1:
            return "miss", "natural 1"
        if face >= lowest_critical:
            return "hit" if is_old_school(table) else "critical", f"natural {face}"
        if total < ac:
            return "miss", ""
        return ("critical", deadly) if deadly else ("hit", "")

    added = bonus.filled_in(table, attacker.sheet).flat + attack.modifier
    watching = swaying.watchers(ours)
    is_open = watching or moments.may_react(target, "hit")
    rolled = rolls.d20(table, added, edge, None if is_open else judge)
    attacked = Attacked(*who, name, rolled, ac, *judge(rolled.face, rolled.total), reasons)
    table.record(attacked)
    bearing.use_up(table, attacker, helping)
    bearing.use_up(table, target, exposing)

    def again() -> Attacked:
        second = rolls.again(table, rolled)
        verdict, why = judge(second.face, second.total)
        return replace(attacked, roll=second, verdict=verdict, why=why)

    return swaying.attack(ours, attacked, watching, again)


def finish(ours: Situation, name: str, *, is_hit: bool, is_felt: bool) -> None:
    """Note an attack that is over. Let its maker follow it up, and its target answer it."""
    noting.note_attack(ours, name, is_hit=is_hit)
    sides: dict[When, Situation] = {"attacking": ours, "attacked": _seen_by_target(ours)}
    ways = {facts.HIT: is_hit, facts.MISS: not is_hit, facts.HARMLESS_HIT: is_hit > is_felt}
    for when, now in sides.items():
        if moments.may_react(now.me, when):
            moment = _moment(when, now, f"{ours.me.name} has attacked {sides['attacked'].me.name}.")
            moment.kinds = frozenset(way for way, holds in ways.items() if holds)
            moments.happen(ours.table, moment)


def _guarded(theirs: Situation) -> list[str]:
    """Let the allies next to a target hinder an attack on it, until one has."""
    table, target, attacker = theirs[:3]
    assert attacker is not None, "an attack has an attacker"
    for ally in nearby.featured_allies(table, target):
        if not moments.may_react(ally, "an ally is attacked") or ally.id == attacker.id:
            continue
        if nearby.is_near(table, ally, target, SQUARE_FEET):
            text = f"{attacker.name} attacks {target.name}."
            moment = _moment("an ally is attacked", theirs._replace(me=ally), text)
            moments.happen(table, moment)
            if moment.changes.hindered_by:
                return [moment.changes.hindered_by]
    return []


def _moment(when: When, now: Situation, text: str) -> Moment:
    return Moment(
        when=when, reactor=now.me, other=now.other, text=text, action=now.action, feet=now.feet
    )


def _as_if_seen(borne: list[bearing.Borne]) -> list[bearing.Borne]:
    return [
        bearing.Borne(condition, modifier)
        for condition, modifier in borne
        if modifier.does != DISADVANTAGE or _FOR_WANT_OF_SIGHT.isdisjoint(modifier.facts)
    ]


def armor(ours: Situation) -> Armor:
    """Return the AC of the target of an attack, with what has changed it."""
    theirs = _seen_by_target(ours)
    borne = bearing.applying(theirs, "AC")
    sheet = theirs.me.sheet
    bases = [
        (c.name, m.amount.flat + sum(modifier(ours.table, sheet, a) for a in m.kind.split("+")))
        for c, m in borne
        if m.does == BASE
    ]
    added = _raised(sheet.ac, bases) + [(c.name, m.amount.flat) for c, m in borne if m.does == ADD]
    floors = [(c.name, m.amount.flat) for c, m in borne if m.does == AT_LEAST]
    added += _raised(sheet.ac + sum(points for _, points in added), floors)
    if not is_old_school(ours.table) and (
        what := cover.gives_cover(ours.table, ours.me, theirs.me)
    ):
        added.append((f"cover from {what}", _HALF_COVER))
    reasons = tuple([f"{points:+} {name}" for name, points in added])
    return Armor(theirs.me.sheet.ac + sum(points for _, points in added), reasons)


def _raised(ac: int, offers: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Return what the best of some other ACs adds, if it is better."""
    name, best = max(offers, key=lambda offer: offer[1], default=("", ac))
    return [(name, best - ac)] if best > ac else []


def added_damage(ours: Situation) -> tuple[list[bearing.Borne], list[bearing.Borne]]:
    """Return what adds to a hit's damage: the attacker's modifiers, and the target's."""
    return bearing.applying(ours, "damage"), bearing.applying(_seen_by_target(ours), DAMAGE_TO_IT)


def use_up_armor(ours: Situation) -> None:
    """End what adds to the target's AC for one attack, as a parry does."""
    theirs = _seen_by_target(ours)
    bearing.use_up(ours.table, theirs.me, bearing.applying(theirs, "AC"))


def still_hits(attacked: Attacked, ac: int) -> bool:
    """Check a hit against an AC that a reaction may have raised."""
    is_natural = attacked.why.startswith("natural")
    return attacked.roll is None or is_natural or attacked.roll.total >= ac


def had_advantage(rolled: D20Roll | None) -> bool:
    return rolled is not None and bool(rolled.advantages) and not rolled.disadvantages


def had_disadvantage(rolled: D20Roll | None) -> bool:
    return rolled is not None and bool(rolled.disadvantages) and not rolled.advantages


def _seen_by_target(ours: Situation) -> Situation:
    assert ours.other is not None, "an attack has a target"
    return Situation(ours.table, ours.table.current(ours.other), ours.me, *ours[3:])


def _hindrances(ours: Situation) -> list[str]:
    table, attacker, _, action, feet = ours[:5]
    if (
        is_old_school(table)
        or feet is None
        or not (action and action.range and action.is_ranged(feet))
    ):
        return []
    reasons = {
        "long range": feet > action.range[0],
        "a foe within 5 ft": _is_threatened(table, attacker),
    }
    return [reason for reason, holds in reasons.items() if holds]


def _is_threatened(table: D20Table, creature: D20Creature) -> bool:
    near = positions.neighbours(table, creature) if positions.is_on_map(table, creature) else []
    foes = (other for other in near if other.side != creature.side and not other.hidden)
    return any(not turns.is_out(table, foe) and sees(foe, creature) for foe in foes)
