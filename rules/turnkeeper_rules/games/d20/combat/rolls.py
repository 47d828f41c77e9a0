"""Rolling a d20: advantage, and whatever effects add."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.core.effects.borne import rolled
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.dice.sums import Sum
from turnkeeper_rules.games.d20.effects import bearing, facts
from turnkeeper_rules.games.d20.effects.bearing import Borne
from turnkeeper_rules.games.d20.effects.facts import Situation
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
        )

    def hindered_by(self, *reasons: str) -> "Edge":
        return self._replace(disadvantages=self.disadvantages + reasons)


def asked(extras: Extras) -> Edge:
    """Return the advantage or disadvantage that a command asked for, which has no reason."""
    typed = ADVANTAGE.read(extras)
    return Edge(("",) * (typed == "advantage"), ("",) * (typed == "disadvantage"))


def edge_of(
    table: D20Table, creature: D20Creature, extras: Extras, *subjects: str, kinds: Collection[str]
) -> Edge:
    """Gather what bears on a save or a check, and use up what lasts for only one."""
    creature = table.current(creature)
    borne = bearing.applying(Situation(table, creature), *subjects, kinds=kinds)
    for condition, modifier in bearing.every(creature, table.option(STYLE)):
        is_open = any(fact.endswith(facts.FOR_THE_GM) for fact in modifier.facts)
        if is_open and modifier.to in subjects and modifier.kind in ("", *kinds):
            said = f"is {condition.name}, and so {modifier}. The GM rules on that."
            table.record(Remark(table.ref(creature), said))
    bearing.use_up(table, creature, borne)
    return asked(extras).with_modifiers(borne)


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

    def verdicts(face: int) -> Hashable:
        ranges = [amount.totals for _, amount in edge.added]
        added = range(sum(r[0] for r in ranges), sum(r[-1] for r in ranges) + 1)
        return tuple([judge(face, face + bonus + more) for more in added]) if judge else face

    count = 2 if bool(edge.advantages) != bool(edge.disadvantages) else 1
    keep = max if bool(edge.advantages) != low_is_good else min
    faces, _ = table.dice.test(count, 20, keep, verdicts)
    effects = [rolled(table.dice, name, amount) for name, amount in edge.added]
    if low_is_good:
        effects = [effect._replace(points=-effect.points) for effect in effects]
    return D20Roll(faces, keep(faces), bonus, tuple(effects), edge.advantages, edge.disadvantages)
