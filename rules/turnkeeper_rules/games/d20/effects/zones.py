"""What zones and auras do to those who are in them."""

from collections.abc import Iterable, Iterator

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat.actions import HeldBack
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import Placed
from turnkeeper_rules.core.map import zones
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Give, LayZone
from turnkeeper_rules.games.d20.actions.run import Run, is_for
from turnkeeper_rules.games.d20.combat import economy
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import lasting


def act(table: D20Table, creature: D20Creature, moment: str, among: Iterable[Placed] = ()) -> None:
    """Have each zone that holds a creature act on it, if it does so at this moment."""
    for placed, chosen, zone in _holding(table, creature, among or zones.placed(table)):
        owner = table.creatures[placed.owner]
        # Going in and out again in one turn costs nothing more. An import would change an id.
        mark = economy.this_turn(table, f"{owner.name}'s {chosen.name} {moment}")
        if moment in zone.acts_on and economy.use_once(table, creature, mark):
            table.record(Remark(table.ref(creature), f"is in the {placed.condition.name}."))
            _play(Run(table, owner, chosen), zone, creature)


def settle(table: D20Table) -> None:
    """Give and end the conditions that last only while their bearers are in a zone."""
    if not lasting.caused(table):
        return
    lasting.tidy(table)
    placed = zones.placed(table)
    for creature in list(table.creatures.values()) if placed else ():
        for area, chosen, zone in _holding(table, creature, placed):
            given = (c.cause for c in creature.conditions if c.cause and not c.cause.zone)
            causes = {(cause.giver, cause.action, cause.until) for cause in given}
            is_given = (area.owner, chosen.name, "bearer leaves") in causes
            if not (zone.acts_on or is_given or _is_proof(table, creature, zone)):
                owner = table.creatures[area.owner]
                _play(Run(table, owner, chosen, until="bearer leaves"), zone, creature)


def _is_proof(table: D20Table, creature: D20Creature, zone: LayZone) -> bool:
    """Check for one who cannot take a zone's condition, and would be told so at every step."""
    names = (step.condition for step in zone.steps if isinstance(step, Give))
    is_full = len(creature.conditions) >= limits.CONDITIONS
    return is_full or all(defences.is_immune(table, creature, name) for name in names)


def _play(run: Run, zone: LayZone, creature: D20Creature) -> None:
    """Run a zone's steps. Nobody sent a command for this, so a refusal must not stop the fight."""
    try:
        with run.table.attempt():
            run.play(zone.steps, [creature])
    except Refused as refusal:
        if zone.acts_on:
            run.table.record(HeldBack.of(run.table, run.user, refusal))


def _holding(
    table: D20Table, creature: D20Creature, among: Iterable[Placed]
) -> Iterator[tuple[Placed, Named, LayZone]]:
    for placed in among:
        owner, cause = table.creatures.get(placed.owner), placed.condition.cause
        if not (owner and cause and owner.has(placed.condition.name)):
            continue
        action = library.of(owner).get(cause.action)
        zone = action.steps[0] if action and action.steps else None
        if not (action and isinstance(zone, LayZone) and zone.steps):
            continue  # Its action has been deleted or rewritten, or only makes the ground rough.
        is_spared = creature.id == owner.id and action.harms and placed.zone.aura is not None
        is_open = is_for(action, owner, creature) and not table.current(creature).has(DEAD)
        if is_open and not is_spared and zones.holds(table, placed, creature):
            yield placed, Named(cause.action, action), zone
