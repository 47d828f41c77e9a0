"""Dungeons & Dummies as a `Ruleset`. The rules themselves are in the packages beside this."""

from collections.abc import Mapping
from dataclasses import replace

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.conditions import DEAD, DEMORALIZED, UNCONSCIOUS
from turnkeeper_rules.core.gear.stacks import carried
from turnkeeper_rules.core.interface.ruleset import Ruleset
from turnkeeper_rules.core.interface.values import Health
from turnkeeper_rules.core.model import lights
from turnkeeper_rules.core.model.events import Viewer, events_in
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.dummies.combat import (
    attacks,
    checks,
    engagement,
    healing,
    house_rules,
    movement,
    waiting_hits,
)
from turnkeeper_rules.games.dummies.combat import events as combat_events
from turnkeeper_rules.games.dummies.combat.events import SideRolled
from turnkeeper_rules.games.dummies.combat.tactics import DummiesTactics
from turnkeeper_rules.games.dummies.expedition import (
    captives,
    exploring,
    places,
    summary,
    tasks,
    travel,
    wandering,
)
from turnkeeper_rules.games.dummies.expedition import events as expedition_events
from turnkeeper_rules.games.dummies.gear import armor, bodies, hands, load
from turnkeeper_rules.games.dummies.gear.hooks import GEAR
from turnkeeper_rules.games.dummies.gear.items import ARMOR_KINDS, DummiesItem
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.games.dummies.time import events as time_events

from . import display, help
from .cells.reader import DummiesCells
from .options import COMMAND_OPTIONS, OUTNUMBERING, RATIONS, SHOOTING, WANDERING, WANDERING_CHANCE
from .sheet import ABILITIES, QUARTERS, UNAWARE, DummiesCreature, DummiesTable, Sheet
from .stats import STATS, apply_stats, read_stats
from .town import events as town_events
from .town.safety import SAFE_PLACES


class Dummies(Ruleset[Sheet, DummiesItem]):
    key = "dummies"
    title = "Dungeons & Dummies"
    sheet_type = Sheet
    stats = STATS

    position = 2
    events = events_in(combat_events, expedition_events, time_events, town_events)
    item_type = DummiesItem
    gear = GEAR
    cell_reader = DummiesCells
    tactics = DummiesTactics()
    options = (
        SHOOTING,
        OUTNUMBERING,
        house_rules.CHECK,
        house_rules.AFFLICTIONS_PER_INJURY,
        house_rules.INJURY_PENALTY,
        WANDERING,
        WANDERING_CHANCE,
        RATIONS,
        SAFE_PLACES,
    )
    shared_options = ("distance", "skill", "surprised")
    command_options = COMMAND_OPTIONS
    abilities = ABILITIES
    conditions = (UNAWARE, UNCONSCIOUS, DEAD, DEMORALIZED)
    fight_conditions = (UNAWARE,)
    takes_captives = True
    deeds = (waiting_hits.WaitingHit,)
    topics = help.TOPICS
    hints = help.HINTS
    odds_tags = help.ODDS_TAGS
    samples = help.SAMPLES
    sample_tables = help.SAMPLE_TABLES
    examples = help.EXAMPLES
    example_amount = "1 affliction"
    demo_foe = "Bandit"

    set_stats = staticmethod(apply_stats)
    stats_of = staticmethod(read_stats)
    describe = staticmethod(display.sheet_lines)
    describe_party = staticmethod(summary.of_party)
    choose_captives = staticmethod(captives.take)
    join_fight = staticmethod(places.join_fight)
    after_fight = staticmethod(travel.remind)
    detach = staticmethod(bodies.set_down)
    adopt = staticmethod(clock.adopt)
    resolve_attack = staticmethod(attacks.roll_attack)
    reach = staticmethod(attacks.reach)
    speed = staticmethod(armor.speed)
    after_move = staticmethod(movement.after_move)
    spend_time = staticmethod(exploring.spend_time)
    has_wanderers = staticmethod(wandering.is_on)
    try_task = staticmethod(tasks.attempt)
    move_without_map = staticmethod(movement.move)
    damage = staticmethod(healing.damage)
    split_amount = staticmethod(healing.split_amount)
    heal = staticmethod(healing.heal)
    check = staticmethod(checks.check)
    inherited_pause = staticmethod(waiting_hits.as_pause)

    def light(self, table: DummiesTable, creature: DummiesCreature) -> lights.Light:
        is_burning = any(item.burns for item in carried(creature.items))
        return lights.FLAME if is_burning else super().light(table, creature)

    def new_sheet(self, stats: Stats) -> Sheet:
        return Sheet()

    def health(self, creature: DummiesCreature) -> Health:
        """Return health in quarters of an Injury slot, so that Afflictions show on the bar."""
        sheet = creature.sheet
        left = max(0, QUARTERS * sheet.free_slots - min(QUARTERS - 1, sheet.afflictions))
        return Health(left, QUARTERS * sheet.max_injuries, house_rules.tally(sheet))

    def figures(self, creature: DummiesCreature) -> Mapping[str, int]:
        sheet, weight = creature.sheet, load.of(creature)
        return {"injuries": sheet.injuries, "afflictions": sheet.afflictions, "load": weight}

    def notes(self, table: DummiesTable, creature: DummiesCreature, viewer: Viewer) -> list[str]:
        return list(display.notes(table, creature, viewer))

    def slot_of(self, table: DummiesTable, creature: DummiesCreature) -> str:
        return creature.side

    def roll_initiative(self, table: DummiesTable, creature: DummiesCreature) -> tuple[int, ...]:
        """Roll a d20 for the creature's side. The party wins ties."""
        face = table.dice.roll(20)
        seen = (c for c in table.fighters if c.side == creature.side and not c.hidden)
        table.record(SideRolled(table.ref(next(seen, creature)), creature.side, face))
        return face, int(creature.side == PARTY)

    def actions_per_turn(self, creature: DummiesCreature) -> int:
        return load.actions(creature)

    def is_down(self, creature: DummiesCreature) -> bool:
        return creature.has(UNCONSCIOUS, DEAD)

    def surprise(self, table: DummiesTable, creature: DummiesCreature) -> None:
        conditions.inflict(table, creature, UNAWARE)

    def start_turn(self, table: DummiesTable, creature: DummiesCreature) -> None:
        conditions.lift(table, creature, UNAWARE)
        if bodies.hauled(creature):
            bodies.follow(table)

    def permit(self, table: DummiesTable, creature: DummiesCreature, action: str) -> None:
        movement.permit(creature, action)

    def leave_fight(self, table: DummiesTable, creature: DummiesCreature) -> None:
        engagement.break_off(table, creature)

    def default_weapon(self, creature: DummiesCreature) -> str | None:
        """Name what is in hand, if an attack with it could spend a shot."""
        held = hands.weapons(creature)
        names = dict.fromkeys(weapon.name for weapon in held)
        return " or ".join(names) if any(weapon.is_ranged for weapon in held) else None

    def stand_ins(
        self, table: DummiesTable, target: DummiesCreature
    ) -> Mapping[str, DummiesCreature]:
        """Return unhurt foes with new gear of the target's visible kinds, at Fighting 1 and 3."""
        kinds = [item.kind for item in hands.held(target)]
        if worn := armor.protection(target):
            kinds.append(ARMOR_KINDS[worn - 1])
        items = tuple(DummiesItem(name=kind, kind=kind, equipped=True) for kind in kinds)
        seen = Sheet(dragging=target.sheet.dragging, engaged=target.sheet.engaged)
        sheets = {f"Fighting {each}": replace(seen, fighting=each) for each in (1, 3)}
        return {label: replace(target, sheet=each, items=items) for label, each in sheets.items()}


RULESET = Dummies()
