"""What conditions do as their bearer's turn starts."""

from collections.abc import Callable
from functools import partial

from turnkeeper_rules.core.combat.condition_words import having
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import Heal
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import borne


@event("condition_acted")
class ConditionActed(Event):
    """Comes before the damage or healing that a condition causes."""

    who: CreatureRef
    name: str
    fault: str | None = None
    """Why the amount could not be rolled."""

    def describe(self, viewer: Viewer) -> Markup:
        end = f". {self.fault}" if self.fault else ":"
        return md("⏱️ **{}** {}{}", self.who, having([self.name]), end)

    @property
    def is_for_gm(self) -> bool:
        return self.fault is not None


@event("turn_lost")
class TurnLost(Event):
    who: CreatureRef
    conditions: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        return md("💤 **{}** {}, and loses the turn.", self.who, having(self.conditions))


def start_turn(table: AnyTable, creature: AnyCreature) -> None:
    """Deal each condition's damage, then its healing, even if the turn is then skipped."""
    rules, acting = table.rules, [(c.name, c.effect) for c in creature.conditions if c.effect]
    for name, effect in acting:
        for amount in effect.damage:
            _act(table, creature, name, partial(rules.damage, table, amount=amount))
    for name, effect in acting:
        for amount in effect.healing:
            health = rules.health(table.current(creature))
            if health.left < health.most:
                heal = Heal(means=name, amount=amount)
                _act(table, creature, name, partial(rules.heal, table, creature, heal=heal))


def note_lost_turn(table: AnyTable, creature: AnyCreature) -> None:
    if (stopping := borne.stopping(creature)) and not table.rules.is_down(creature):
        table.record(TurnLost(table.ref(creature), tuple(stopping)))


def _act(
    table: AnyTable, creature: AnyCreature, name: str, apply: Callable[[AnyCreature], None]
) -> None:
    """Apply one amount. One that cannot be rolled, such as 1/(1d2-1), must not stop the fight."""
    if table.current(creature).has(DEAD):
        return
    try:
        with table.attempt():
            table.record(ConditionActed(table.ref(creature), name))
            apply(table.current(creature))
    except Refused as refusal:
        table.record(ConditionActed(table.ref(creature), name, str(refusal)))
