"""The deeds behind this game's own buttons."""

from turnkeeper_rules.core.combat import actions
from turnkeeper_rules.core.combat.choices import Deed, deed
from turnkeeper_rules.core.interface.values import Heal
from turnkeeper_rules.core.map import reach

from .combat import conditions, healing
from .sheet import D20Table


@deed("d20.go_and_heal")
class GoAndHeal(Deed):
    healer: str
    patient: str
    means: str

    def play(self, table: D20Table) -> None:
        healer, patient = table.creatures[self.healer], table.creatures[self.patient]
        if reach.walk_within(table, healer, patient, healing.reach(healer, self.means)):
            heal = Heal(means=self.means)
            actions.heal(table, table.current(healer), table.current(patient), heal)


@deed("d20.stand_up")
class StandUp(Deed):
    actor: str

    def play(self, table: D20Table) -> None:
        conditions.stand_up(table, table.creatures[self.actor])
