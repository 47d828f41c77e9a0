"""The Slow Dungeon Dance as a `Ruleset`. The rules themselves are in the modules beside this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from turnkeeper_rules.core.combat.amounts import roll_amount
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.effects.modifiers import Modifier
from turnkeeper_rules.core.interface.ruleset import Ruleset
from turnkeeper_rules.core.interface.values import Check, CheckResult, Health, Task
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.events import Viewer, events_in
from turnkeeper_rules.core.model.options import BLOCK_TURNS
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import AUTO, Stats
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.markup import Markup, join, md

from . import combat, events, health, help, options, plans
from .cells import DanceCells
from .events import Checked, InitiativeRolled
from .gear import GEAR, plain_weapon, wield, wielded
from .sheet import (
    ACTIONS,
    FEATURES,
    HELPLESS,
    OVERRIDES,
    SCORES,
    STATS,
    DanceCreature,
    DanceTable,
    Sheet,
)
from .tactics import DanceTactics

_LIKELY_ARMORS = range(6, 15)
_USUAL_DIFFICULTY = 10


class Dance(Ruleset[Sheet, Item]):
    key = "dance"
    title = "The Slow Dungeon Dance"
    sheet_type = Sheet
    stats = STATS

    position = 1
    events = events_in(events)
    gear = GEAR
    cell_reader = DanceCells
    tactics = DanceTactics()
    options = (
        options.DAMAGE_PERCENT,
        options.DICE_ADDICT,
        options.EIGHT_PERCENT,
        options.GOBLIN_TACTICS,
        options.PSYCHOLOGICAL_WARFARE,
        BLOCK_TURNS,
    )
    abilities = tuple(SCORES)
    conditions = ("unconscious", "dead", HELPLESS, "demoralized")
    fight_conditions = ("unaware",)
    topics = help.TOPICS
    hints = help.HINTS
    samples = help.SAMPLES
    examples = help.EXAMPLES
    demo_foe = "Bandit"

    is_down = staticmethod(health.is_down)
    skip_turn = staticmethod(combat.note_lost_turn)
    resolve_attack = staticmethod(combat.attack_check)
    reach = staticmethod(combat.reach)
    heal = staticmethod(health.heal)
    healing_means = staticmethod(health.noted_features)

    def new_sheet(self, stats: Stats) -> Sheet:
        sheet = _with_scores(Sheet(kick_ass=0, bad_ass=0, smart_ass=0, hp=0), stats)
        return replace(sheet, hp=sheet.max_hp)

    def set_stats(self, table: DanceTable, creature: DanceCreature, stats: Stats) -> None:
        hp = int(stats.get("hp", creature.sheet.hp))
        health.edit(table, creature, _with_scores(creature.sheet, stats), hp)
        if "weapon" in stats:
            self._arm(table, table.current(creature), str(stats["weapon"]))

    def stats_of(self, creature: DanceCreature) -> Stats:
        scores = {name: getattr(creature.sheet, name) for name in (*SCORES, *FEATURES)}
        weapon = wielded(creature)
        stats = {**scores, "weapon": weapon.kind if weapon else "none", "hp": creature.sheet.hp}
        fixed = {name: getattr(creature.sheet, field) for name, field in OVERRIDES.items()}
        return stats | {name: value for name, value in fixed.items() if value is not None}

    def describe(self, table: DanceTable, creature: DanceCreature) -> Iterator[Markup]:
        sheet = creature.sheet
        yield join(" · ", (md("{} **{}**", t, getattr(sheet, name)) for name, t in SCORES.items()))
        features = {title: getattr(sheet, name) for name, title in FEATURES.items()}
        if named := ", ".join(f"{title} {amount}" for title, amount in features.items() if amount):
            scores = sheet.combat_kick_ass, sheet.combat_bad_ass
            yield md("In combat: Kick Ass **{}** · Bad Ass **{}** ({})", *scores, named)
        yield md("Armor **{}** · Reaction **{}**", sheet.armor, f"{sheet.reaction_bonus:+}")
        if fixed := [name for name in OVERRIDES if name in self.stats_of(creature)]:
            yield md("-# Set by the GM, apart from Bad Ass: {}.", " and ".join(fixed))

    def health(self, creature: DanceCreature) -> Health:
        hp, most = creature.sheet.hp, creature.sheet.max_hp
        return Health(hp, most, f"{hp}/{most} HP")

    def figures(self, creature: DanceCreature) -> Mapping[str, int]:
        sheet = creature.sheet
        return {"hp": sheet.hp, "max_hp": sheet.max_hp, "armor": sheet.armor}

    def notes(self, table: DanceTable, creature: DanceCreature, viewer: Viewer) -> Sequence[str]:
        sheet = creature.sheet
        notes = [
            f"{theme} {damage if viewer.gm or theme not in sheet.secret_themes else '?'}"
            for theme, damage in sheet.emotional_damage.items()
        ]
        if sheet.plan and sheet.plan.text:
            notes.append(f"plan: “{sheet.plan.text}”")
        elif sheet.plan and table.fight and creature.id in table.fight.spent:
            notes.append(f"{counted(sheet.plan.words, 'word')} to /plan")
        return notes

    def roll_initiative(self, table: DanceTable, creature: DanceCreature) -> tuple[int, ...]:
        face, bonus = table.dice.roll(12), creature.sheet.reaction_bonus
        table.record(InitiativeRolled(table.ref(creature), face, bonus))
        return face + bonus, bonus

    def actions_per_turn(self, creature: DanceCreature) -> int:
        return ACTIONS

    def start_turn(self, table: DanceTable, creature: DanceCreature) -> None:
        plans.roll_words(table, creature)
        combat.repay_actions(table, table.current(creature))

    def permit(self, table: DanceTable, creature: DanceCreature, action: str) -> None:
        plans.require_plan(table, creature)

    def leave_fight(self, table: DanceTable, creature: DanceCreature) -> None:
        sheet = replace(creature.sheet, emotional_damage={}, plan=None, fumbles=(), hp_changes=())
        table.set_sheet(creature, replace(sheet, secret_themes=(), actions_lost=0, actions_owed=0))

    def check(self, table: DanceTable, creature: DanceCreature, check: Check) -> CheckResult:
        ability = _ability(check)
        face, score = table.dice.roll(12), getattr(creature.sheet, ability)
        checked = Checked(
            table.ref(creature),
            SCORES[ability],
            face,
            score,
            check.difficulty,
            borne.on_check(table.dice, creature),
        )
        table.record(checked)
        return CheckResult(checked.ability, checked.passed, total=checked.rolled)

    def try_task(
        self, table: DanceTable, creature: DanceCreature, task: Task, difficulty: int | None
    ) -> bool:
        ability = "kick_ass" if task == "force" else "smart_ass"
        against = _USUAL_DIFFICULTY if difficulty is None else difficulty
        return bool(self.check(table, creature, Check(ability=ability, difficulty=against)).passed)

    def accept_modifier(self, modifier: Modifier) -> Modifier | None:
        return borne.accept(modifier, "damage")

    def likely_difficulties(self, creature: DanceCreature, check: Check) -> range:
        """Return those from a sure success to a sure failure."""
        usual = borne.on_check(DiceSource(lambda sides: (sides + 1) // 2), creature)
        score = getattr(creature.sheet, _ability(check)) + borne.total(usual)
        return range(score, score + 13)

    def damage(self, table: DanceTable, target: DanceCreature, amount: str) -> None:
        rolled = roll_amount(table.dice, amount)
        health.hurt(table, target, rolled.total, rolled.breakdown)

    def stand_ins(self, table: DanceTable, target: DanceCreature) -> Mapping[str, DanceCreature]:
        def with_armor(armor: int) -> DanceCreature:
            sheet = self.new_sheet({"bad_ass": armor - 6})
            return replace(target, sheet=sheet, items=())

        return {f"Armor {armor}": with_armor(armor) for armor in _LIKELY_ARMORS}

    def _arm(self, table: DanceTable, creature: DanceCreature, die: str) -> None:
        """Apply the `weapon` stat: wield a weapon with that die, creating it if none is carried."""
        if die == self.stats_of(creature)["weapon"]:
            return
        owned = next((i for i in creature.items if i.kind == die and not i.stored), None)
        if owned or die == "none":
            wield(table, creature, owned)
        else:
            new = plain_weapon(die)
            wield(table, table.set_items(creature, (*creature.items, new)), new)


def _ability(check: Check) -> str:
    short = STATS.find(check.ability)
    return pick(short.name if short else check.ability, SCORES, "ability")


def _with_scores(sheet: Sheet, stats: Stats) -> Sheet:
    scores = {name: stats[name] for name in (*SCORES, *FEATURES) if name in stats}
    given = {field: stats[name] for name, field in OVERRIDES.items() if name in stats}
    fixed = {field: None if value == AUTO else value for field, value in given.items()}
    return replace(sheet, **scores, **fixed)  # type: ignore[arg-type]


RULESET = Dance()
