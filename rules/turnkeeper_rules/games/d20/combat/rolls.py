"""Rolling a d20: advantage, and whatever effects add."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.core.effects.borne import Bonus, rolled, total
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.dice.sums import Sum
from turnkeeper_rules.games.d20.actions.steps.riders import RolledWith
from turnkeeper_rules.games.d20.effects import bearing, facts
from turnkeeper_rules.games.d20.effects.bearing import Borne
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.vocabulary import (
    LEAST_STRENGTH,
    LEAST_TEN,
    MIGHTY_SAVES,
    ONES_AGAIN,
)
from turnkeeper_rules.games.d20.events import D20Roll, Remark
from turnkeeper_rules.games.d20.options import ADVANTAGE, STYLE
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

Judge = Callable[[int, int], Hashable]
"""Takes the face and the total, and returns all that the rule will make of them."""


class Edge(NamedTuple):
    """What bears on one roll, each with its reason."""

    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    added: tuple[tuple[str, Sum], ...] = ()
    fails: str | None = None
    least_face: tuple[str, int] = ("", 0)
    least_total: tuple[str, int] | None = None
    luck: str = ""
    """What has a 1 rolled again."""

    def with_modifiers(self, borne: Sequence[Borne], prefix: str = "") -> "Edge":
        def reasons(does: str) -> tuple[str, ...]:
            return tuple({prefix + c.name: None for c, m in borne if m.does == does})

        if not borne:
            return self
        return Edge(
            self.advantages + reasons(modifiers.ADVANTAGE),
            self.disadvantages + reasons(modifiers.DISADVANTAGE),
            self.added + tuple((c.name, m.amount) for c, m in borne if m.does == modifiers.ADD),
            self.fails or next(iter(reasons(modifiers.FAILS)), None),
            luck=self.luck or next((c.name for c, m in borne if m.to == ONES_AGAIN), ""),
        )

    def hindered_by(self, *reasons: str) -> "Edge":
        return self._replace(disadvantages=self.disadvantages + reasons) if reasons else self


def asked(extras: Extras) -> Edge:
    """Return the advantage or disadvantage that a command asked for, which has no reason."""
    typed = ADVANTAGE.read(extras)
    return Edge(("",) * (typed == "advantage"), ("",) * (typed == "disadvantage"))


def edge_of(
    table: D20Table, creature: D20Creature, extras: Extras, *subjects: str, kinds: Collection[str]
) -> Edge:
    return edge_in(Situation(table, table.current(creature)), extras, *subjects, kinds=kinds)


def edge_in(now: Situation, extras: Extras, *subjects: str, kinds: Collection[str]) -> Edge:
    """Gather what bears on a save or a check, and use up what lasts for only one."""
    borne = bearing.applying(now, *subjects, ONES_AGAIN, kinds=kinds)
    tell_what_is_open(now, *subjects, kinds=kinds)
    bearing.use_up(now.table, now.me, borne)
    edge = asked(extras).with_modifiers(borne)
    if "checks" in subjects and (name := bearing.flagging(now, LEAST_TEN)):
        edge = edge._replace(least_face=(name, 10))
    mighty = LEAST_STRENGTH if "checks" in subjects else MIGHTY_SAVES
    if "str" in kinds and (name := bearing.flagging(now, mighty)):
        edge = edge._replace(least_total=(name, now.me.sheet.number("str") or 0))
    return edge


def tell_what_is_open(now: Situation, *subjects: str, kinds: Collection[str] = ()) -> None:
    """Tell of each modifier that hangs on something that only the GM knows."""
    table, creature = now[:2]
    if bearing.subjects_of(creature).isdisjoint(subjects):
        return
    for condition, modifier in bearing.every(creature, table.option(STYLE)):
        is_of_it = modifier.to in subjects and modifier.kind in ("", *kinds)
        if is_of_it and facts.are_open(modifier.facts, now):
            said = f"is {condition.name}, and so {modifier}. The GM rules on that."
            is_trait = condition not in creature.conditions
            table.record_once(Remark(table.ref(creature), said, "" if is_trait else None))


def with_own_edge(edge: Edge, ours: Situation) -> Edge:
    """Add what the action in use says of its own roll. The situation is that of its user."""
    steps = ours.action.every_step if ours.action and ours.action.has(RolledWith) else ()
    for step in (step for step in steps if isinstance(step, RolledWith)):
        reason = " ".join(step.facts).removeprefix("if ")
        if facts.are_open(step.facts, ours):
            said = f"has this {step}. The GM rules on that."
            ours.table.record_once(Remark(ours.table.ref(ours.me), said, ""))
        elif facts.hold(step.facts, ours):
            helped = edge._replace(advantages=(*edge.advantages, reason))
            edge = helped if step.edge == modifiers.ADVANTAGE else edge.hindered_by(reason)
    return edge


def _raised(edge: Edge, face: int, added: int) -> list[Bonus]:
    """Return what brings a check up to the least that it can be."""
    floors = [Bonus(edge.least_face[0], edge.least_face[1] - face)]
    if edge.least_total:
        floors.append(Bonus(edge.least_total[0], edge.least_total[1] - face - added))
    best = max(floors, key=itemgetter(1))
    return [best] if best.points > 0 else []


def d20(
    table: D20Table,
    bonus: int,
    edge: Edge,
    judge: Judge | None = None,
    *,
    low_is_good: bool = False,
) -> D20Roll:
    """Roll a d20, or two if there is only advantage or only disadvantage, and then what is added.

    With a `judge`, exact odds need try only one face of all those that it treats alike.
    """
    least = most = bonus
    for _, amount in edge.added:
        least, most = least + amount.totals[0], most + amount.totals[-1]

    def verdicts(face: int) -> Hashable:
        if judge is None:
            return face
        if least == most:
            return judge(face, face + least)
        return tuple([judge(face, face + added) for added in range(least, most + 1)])

    count = 2 if bool(edge.advantages) != bool(edge.disadvantages) else 1
    keep = max if bool(edge.advantages) != low_is_good else min
    if edge.luck and not low_is_good:
        discarded, faces = _with_luck(table, count, verdicts)
    else:
        discarded, faces = (), table.dice.test(count, 20, keep, verdicts)[0]
    effects = [rolled(table.dice, name, amount) for name, amount in edge.added]
    if low_is_good:
        effects = [effect._replace(points=-effect.points) for effect in effects]
    else:
        effects += _raised(edge, keep(faces), bonus + total(effects))
    reasons = edge.advantages, edge.disadvantages, edge.luck if discarded else ""
    return D20Roll((*discarded, *faces), keep(faces), bonus, tuple(effects), *reasons)


def again(table: D20Table, roll: D20Roll) -> D20Roll:
    """Roll one d20 again: the one that counted or, with advantage, the other."""
    faces = sorted(roll.faces[bool(roll.luck) :])
    faces[0] = table.dice.roll(20)
    return replace(roll, faces=tuple(faces), face=(max if roll.advantages else min)(faces), luck="")


def _with_luck(
    table: D20Table, count: int, verdicts: Callable[[int], Hashable]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Roll d20s, and one that shows a 1 again. Return any discarded face, and the others."""

    def one() -> int:
        return table.dice.test(1, 20, max, lambda face: (face == 1, verdicts(face)))[0][0]

    faces = [one() for _ in range(count)]
    if 1 not in faces:
        return (), tuple(faces)
    faces.remove(1)
    return (1,), (*faces, one())
