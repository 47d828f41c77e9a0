"""A shield question that an earlier version left open, in `incoming` and `waiting_attacks`."""

from contextlib import suppress

from turnkeeper_rules.core.combat import choices, turns
from turnkeeper_rules.core.combat.choices import Deed, deed
from turnkeeper_rules.core.combat.deeds import Actors, Finish, FollowOrders, Strike
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.pauses import AnyPause
from turnkeeper_rules.core.model.state import GroupAttack, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.dummies.sheet import DummiesTable, Hit
from turnkeeper_rules.refusal import Refused

from . import hits


@deed("dummies_waiting_hit")
class WaitingHit(Deed):
    target: str
    hit: Hit
    rest: GroupAttack | None

    def play(self, table: DummiesTable) -> None:
        hits.ask(table, table.creatures[self.target], self.hit)
        target = table.creatures[self.target]
        sheet = replace(target.sheet, incoming=None)
        table.put(replace(target, sheet=sheet, waiting_attacks=None))
        if self.rest:
            _carry_on(table, self.rest)


def as_pause(table: DummiesTable) -> AnyPause | None:
    # Characters outside a fight are on every channel's table, and must not hold up its fight.
    for creature in table.fighters if table.fight else table.creatures.values():
        if hit := creature.sheet.incoming:
            waiting = WaitingHit(creature.id, hit, creature.waiting_attacks)
            return choices.pause_of(table, waiting, (hits.question(table, creature, hit),))
    return None


def _carry_on(table: DummiesTable, rest: GroupAttack) -> None:
    table.controller = Controller(rest.by)
    how = Attack(**{name: value for name, value in vars(rest).items() if name in vars(Attack())})
    for id in filter(table.creatures.__contains__, rest.attackers):
        made = rest.made if id == rest.attackers[0] else 0
        target = table.creatures.get(rest.target or "")
        with suppress(Refused), table.attempt():
            if rest.by == "orders":
                if turns.is_up(table, table.creatures[id]):
                    orders = Orders(target=rest.target, weapon=how.weapon, distance=how.distance)
                    FollowOrders(id, orders).play(table)
            elif target and not table.rules.is_down(target):
                Strike(Actors((id,), done=rest.done), target.id, how, rest.times - made).play(table)
                continue
        if made and rest.done:
            Finish((id,)).play(table)
