"""d20 games as a `Ruleset`. The rules themselves are in the modules beside this."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnkeeper_rules.core.combat.choices import deeds_in
from turnkeeper_rules.core.combat.conditions import DEAD, DEMORALIZED, UNCONSCIOUS
from turnkeeper_rules.core.interface.ruleset import Ruleset
from turnkeeper_rules.core.interface.values import Attack, AttackResult, Check, CheckResult, Placed
from turnkeeper_rules.core.model.events import events_in
from turnkeeper_rules.core.model.options import BLOCK_TURNS, Options
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.refusal import Refused

from . import content, deeds, display, editing, events, exploring, help, terms
from .actions import choosing, library, offering, plays, using  # noqa: F401 - `plays` registers.
from .actions.model import LEGENDARY, Action
from .actions.steps.boons import Stride
from .characters import events as character_events
from .characters import experience, introduction, starting_out, summary
from .combat import (
    checks,
    conditions,
    damage,
    difficulty,
    economy,
    healing,
    health,
    odds,
    turn_order,
    vitality,
)
from .combat.tactics import D20Tactics
from .compendium import homebrew, spellbook
from .compendium.monsters import Monsters
from .effects import apart, bearing, beings, light, reactions
from .effects import zones as zone_rules
from .effects.conditions import sees, senses
from .effects.vocabulary import Vocabulary
from .forms.reader import D20Forms
from .gear.handling import GEAR
from .options import (
    COMMAND_OPTIONS,
    OLD_SCHOOL,
    SHARES_XP,
    STYLE,
    STYLES_OFFERED,
    edition_in,
    is_old_school,
)
from .reading.cells import D20Cells
from .reading.stat_list import STATS
from .sheet import D20Creature, D20Table, Sheet, bonus, modifier
from .terms import ABILITIES, CONCENTRATING, DODGING, PRONE, SIZES, SKILLS, STABLE, SURPRISED

_DEATH_SAVE = "death save"


class D20(Vocabulary, Ruleset[Sheet, Item]):
    key = "d20"
    title = "d20 (5e or old-school)"
    sheet_type = Sheet
    stats = STATS

    position = 3
    events = events_in(events, character_events)
    deeds = deeds_in(deeds)
    gear = GEAR
    cell_reader = D20Cells
    form_reader = D20Forms()
    tactics = D20Tactics()
    options = (STYLE, SHARES_XP, BLOCK_TURNS)
    editions = STYLES_OFFERED
    shared_options = ("skill", "surprised")
    command_options = COMMAND_OPTIONS
    abilities = (*ABILITIES, *(f"{each} save" for each in ABILITIES), _DEATH_SAVE, *SKILLS)
    own_conditions = (CONCENTRATING, PRONE, DODGING, "invisible")
    fight_conditions = (DODGING, SURPRISED, "lethargic")
    allows_reactions = True
    topics = help.TOPICS
    hints = help.HINTS
    samples = help.SAMPLES
    examples = help.EXAMPLES
    demo_foe = "Road Robber"

    new_sheet = staticmethod(editing.new_sheet)
    set_stats = staticmethod(editing.set_stats)
    derived_anew = staticmethod(editing.derived_anew)
    character_menus = staticmethod(starting_out.menus)
    stats_picked = staticmethod(starting_out.stats_picked)
    after_making = staticmethod(starting_out.offer)
    edition = staticmethod(edition_in)
    take_edition = staticmethod(editing.take_edition)
    adopt = staticmethod(editing.adopt)
    entries_named = staticmethod(spellbook.entries_named)
    with_homebrew = staticmethod(spellbook.with_homebrew)
    read_homebrew = staticmethod(homebrew.read)
    stats_of = staticmethod(editing.stats_of)
    describe = staticmethod(display.sheet_lines)
    chosen_for = staticmethod(introduction.lines)
    notes = staticmethod(display.notes)
    party_notes = staticmethod(summary.party_notes)
    is_down = staticmethod(health.is_down)
    is_absent = staticmethod(apart.is_absent)
    rolls_order_anew = staticmethod(is_old_school)
    slot_of = staticmethod(turn_order.slot_of)
    join_fight = staticmethod(turn_order.join)
    roll_initiative = staticmethod(turn_order.roll)
    catch_unawares = staticmethod(turn_order.catch_unawares)
    surprise = staticmethod(turn_order.surprise)
    is_dying = staticmethod(health.hangs_on)
    before_turn = staticmethod(turn_order.before_turn)
    settle = staticmethod(beings.settle)
    permit = staticmethod(turn_order.permit)
    start_turn = staticmethod(turn_order.start)
    skip_turn = staticmethod(turn_order.skip)
    before_leaving = staticmethod(experience.tally)
    before_end = staticmethod(experience.share_out)
    leave_fight = staticmethod(turn_order.leave_fight)
    end_turn = staticmethod(turn_order.end)
    admits_condition = staticmethod(conditions.admits)
    after_condition = staticmethod(health.after_condition)
    after_lifting = staticmethod(beings.after_lifting)
    feet_to_rise = staticmethod(conditions.feet_to_rise)
    before_move = staticmethod(conditions.get_up)
    speed = staticmethod(bearing.speed)
    sees = staticmethod(sees)
    senses = staticmethod(senses)
    darkvision = staticmethod(light.darkvision)
    speeds = staticmethod(economy.speeds)
    turn_left = staticmethod(economy.turn_left)
    has_movement = staticmethod(economy.has_movement)
    threats = staticmethod(reactions.threats)
    leave_reach = staticmethod(reactions.leave_reach)
    will_rise = staticmethod(vitality.will_rise)
    ride = staticmethod(reactions.ride)
    react = staticmethod(reactions.react)
    after_move = staticmethod(turn_order.after_move)
    reach = staticmethod(choosing.reach)
    is_for_the_dead = staticmethod(choosing.is_for_the_dead)
    takes_group = staticmethod(choosing.takes_group)
    takes_square = staticmethod(choosing.takes_square)
    area = staticmethod(choosing.area)
    default_weapon = staticmethod(choosing.default_name)
    usable = staticmethod(offering.names)
    implied_targets = staticmethod(offering.implied_targets)
    heals_an_area = staticmethod(healing.as_area)
    forecast = staticmethod(odds.forecast)
    stand_ins = staticmethod(odds.stand_ins)
    rate_fight = staticmethod(difficulty.rating)
    heal = staticmethod(healing.heal)
    healing_means = staticmethod(healing.means)
    # These four have the names of modules, so they come after every use of those.
    damage = staticmethod(damage.deal)
    health = staticmethod(health.health)
    light = staticmethod(light.shed)
    conditions = (
        *(each for each in terms.CONDITIONS if each not in (PRONE, "invisible", UNCONSCIOUS)),
        *(*terms.EXHAUSTION[1:], STABLE, UNCONSCIOUS, DEAD, DEMORALIZED),
    )

    def enter_zones(self, table: D20Table, mover: D20Creature, zones: Sequence[Placed]) -> None:
        zone_rules.act(table, mover, "entering", zones)

    def ready_made(self, options: Options) -> Mapping[str, str]:
        return help.EXAMPLES_BY_STYLE[str(options.get(STYLE.name, STYLE.default))]

    def compendium(self, options: Options) -> Mapping[str, Stats]:
        return {} if options.get(STYLE.name) == OLD_SCHOOL else Monsters(edition_in(options))

    def former_names(self, options: Options) -> Mapping[str, str]:
        edition = STATS.under(options).edition
        return content.load(f"{edition}/monsters")["gone"] if edition else {}

    def action_named(self, creature: D20Creature, name: str) -> Action | None:
        actions = library.actions(creature)
        return actions.get(library.same_as(name, actions) or name)

    def is_sure_footed(self, creature: D20Creature) -> bool:
        return bool(library.of(creature).passive(Stride))

    def acts_between_turns(self, table: D20Table, creature: D20Creature) -> bool:
        return bool(economy.legendary_left(table, creature))

    def figures(self, creature: D20Creature) -> Mapping[str, Any]:
        sheet = creature.sheet
        slots = {str(level): left for level, left in library.slots_left(creature).items()}
        health = {"hp": sheet.hp, "max_hp": sheet.max_hp, "temp_hp": sheet.temp_hp}
        standing = {name: sheet.stats[name] for name in ("level", "xp") if name in sheet.stats}
        return {**health, "armor": sheet.ac, **standing, **({"slots": slots} if slots else {})}

    def scores(self, table: D20Table, creature: D20Creature) -> dict[str, int]:
        """In a roll, an ability stands for its modifier."""
        sheet = creature.sheet
        modifiers = {each: modifier(table, sheet, each) for each in ABILITIES}
        saves = {f"{a} save": bonus(table, sheet, f"{a} save", a) for a in ABILITIES}
        skills = {name: bonus(table, sheet, name, each) for name, each in SKILLS.items()}
        init = {"init": bonus(table, sheet, "init", "dex")}
        return STATS.scores(
            {**self.stats_of(creature), **sheet.stats, **modifiers, **saves, **skills, **init}
        )

    def squares_across(self, sheet: Sheet) -> int:
        return SIZES[str(sheet.stats.get("size", "medium"))]

    def weapons(self, creature: D20Creature) -> list[str]:
        return [
            name
            for name, each in library.actions(creature).items()
            if each.harms and each.is_chosen
        ]

    def find_weapon(self, creature: D20Creature, typed: str) -> str:
        chosen = library.find(creature, typed)
        if not chosen.action.harms:
            does = "heals" if chosen.action.heals else "harms nobody"
            raise Refused(f"{chosen.name} {does}, and standing orders attack. Name another action.")
        if chosen.action.cost == LEGENDARY:
            raise Refused(f"{chosen.name} is a legendary action. Name one for a turn of its own.")
        return chosen.name if chosen.name in self.weapons(creature) else fold(typed)

    def resolve_attack(
        self, table: D20Table, attacker: D20Creature, target: D20Creature, attack: Attack
    ) -> AttackResult:
        return using.use(table, attacker, [target], attack)

    def resolve_on_group(
        self, table: D20Table, attacker: D20Creature, targets: Sequence[D20Creature], attack: Attack
    ) -> None:
        using.use(table, attacker, targets, attack)

    pace = staticmethod(exploring.pace)
    try_task = staticmethod(exploring.attempt)

    def check(self, table: D20Table, creature: D20Creature, check: Check) -> CheckResult:
        if fold(check.ability) not in (_DEATH_SAVE, "death saving throw"):
            return checks.check(table, creature, check)
        if not health.is_dying(creature) or table.in_combat(creature):
            raise Refused("A death save is for the dying. In a fight, the bot rolls it each turn.")
        return CheckResult("Death save", health.roll_death_save(table, creature, check.extras))

    def likely_difficulties(self, creature: D20Creature, check: Check) -> Sequence[int]:
        return checks.LIKELY_DCS


RULESET = D20()
