"""Goblin Battle Tactics: a player states a plan, in a rolled number of words, before acting."""

from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.refusal import Refused

from .events import Planned, WordsRolled
from .options import GOBLIN_TACTICS
from .sheet import DanceCreature, DanceTable, Plan


def roll_words(table: DanceTable, creature: DanceCreature) -> None:
    """Clear the last plan and roll the word limit for the next, as a turn starts."""
    plan = None
    if table.option(GOBLIN_TACTICS) and creature.player is not None:
        face, bonus = table.dice.roll(12), creature.sheet.smart_ass
        plan = Plan(max(1, face + bonus))
        table.record(WordsRolled(table.ref(creature), face, bonus, plan.words))
    if plan != creature.sheet.plan:
        table.set_sheet(creature, replace(creature.sheet, plan=plan))


def plan(table: DanceTable, creature: DanceCreature, text: str) -> None:
    if not table.option(GOBLIN_TACTICS):
        raise Refused("Plans are off. The GM turns on goblin_tactics with /campaign set.")
    turns.require_up(table, creature)
    rolled = creature.sheet.plan
    if rolled is None:
        raise Refused(f"{creature.name} needs no plan this turn. Just act.")
    if rolled.text is not None:
        raise Refused(f"{creature.name} is bound by the plan already made. Carry it out.")
    text = clean(text, "plan", limits.NARRATION_LENGTH)
    if len(text.split()) > rolled.words:
        raise Refused(
            f"That plan has {len(text.split())} words and {creature.name} has {rolled.words}. "
            "Say it in fewer; the roll stands."
        )
    table.set_sheet(creature, replace(creature.sheet, plan=Plan(rolled.words, text)))
    table.record(Planned(table.ref(creature), text, rolled.words))


def require_plan(table: DanceTable, creature: DanceCreature) -> None:
    """Refuse a player's action until this turn's plan is made."""
    plan = creature.sheet.plan
    bound = table.option(GOBLIN_TACTICS) and table.controller is Controller.PLAYER
    if bound and plan is not None and plan.text is None and turns.is_up(table, creature):
        words = counted(plan.words, "word")
        raise Refused(f"First say what {creature.name} will do, with /plan, in at most {words}.")
