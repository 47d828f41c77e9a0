"""The text that describes a creature: its sheet, its actions, and its notes on the tracker."""

from collections.abc import Iterator

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.markup import Markup, join, md

from . import defences
from .actions import choosing, library, uses
from .combat import economy, health
from .effects import bearing, reactions
from .events import death_saves
from .sheet import NOTE, D20Creature, D20Table, bonus, modifier, named
from .stats import TYPED_AS, skills_of
from .terms import ABILITIES


def sheet_lines(table: D20Table, creature: D20Creature) -> Iterator[Markup]:
    sheet, stats = creature.sheet, creature.sheet.stats
    main = {
        "AC": sheet.ac,
        "Initiative": f"{bonus(table, sheet, 'init', 'dex'):+}",
        "Speed": f"{stats.get('speed', bearing.USUAL_SPEED)} ft",
        **{
            TYPED_AS.get(name, name).title(): stats[name]
            for name in ("size", "prof", "save", "morale", *TYPED_AS)
            if name in stats
        },
    }
    yield join(" · ", (md("{} **{}**", *each) for each in main.items()))
    scores = (each for each in ABILITIES if each in stats)
    yield join(
        " · ",
        (
            md("{} **{}** ({})", a.upper(), stats[a], f"{modifier(table, sheet, a):+}")
            for a in scores
        ),
    )
    bonuses = [name for each in ABILITIES if (name := f"{each} save") in stats]
    bonuses += skills_of(stats)
    yield join(" · ", (md("{} **{}**", each.capitalize(), f"{stats[each]:+}") for each in bonuses))
    for kind in defences.KINDS:
        if kind in stats:
            yield md("{}: {}", kind.capitalize(), stats[kind])
    if health.is_dying(creature):
        yield md("Death saves: {}", death_saves(sheet.successes, sheet.failures))
    yield from action_lines(table, creature)
    if notes := named(stats, NOTE):
        yield md("**Notes, not automated**")
        yield from (md("*{}.* {}", *each) for each in notes.items())


def action_lines(table: D20Table, creature: D20Creature) -> Iterator[Markup]:
    """Yield each action and counter. An action's text starts with any other cost, or trigger."""
    counted = uses.limits(creature)
    default, answers = choosing.default_name(creature), reactions.of(table, creature)
    for name, action in library.actions(creature).items():
        mark = "⚡" if action.trigger else "⚔️" if action.harms else "✨"
        remarks = (
            name == default and "the default",
            name in counted and f"{uses.left(creature, name)} left",
            name in answers and f"set to {answers[name]}",
        )
        said = ", ".join(remark for remark in remarks if remark)
        yield md(
            "{} **{}**: {}{}", mark, name, library.of(creature).texts[name], said and f" ({said})"
        )
    for name in library.of(creature).counters:
        yield md("🔢 **{}**: {} ({} left)", name, counted[name], uses.left(creature, name))


def reaction_lines(table: D20Table, creature: D20Creature) -> Iterator[Markup]:
    actions = library.actions(creature)
    for name, answer in reactions.of(table, creature).items():
        trigger = actions[name].trigger if name in actions else "a foe leaves reach"
        yield md("⚡ **{}**, when {}: **{}**", name, trigger, answer)


def notes(table: D20Table, creature: D20Creature, viewer: Viewer) -> list[str]:
    sheet = creature.sheet
    if not viewer.sees_stats(table.ref(creature)) or creature.has(DEAD):
        return []
    if health.is_dying(creature):
        return [f"dying: {death_saves(sheet.successes, sheet.failures)}"]
    counted = uses.limits(creature) if sheet.used else {}
    spent = (name for name in counted if name in sheet.used)
    said = [f"{name} {uses.left(creature, name)}/{counted[name].most}" for name in spent]
    if economy.has_reacted(table, creature):
        said.append("reaction used")
    if viewer.gm and (legendary := economy.legendary_left(table, creature)) is not None:
        said.append(f"{legendary} legendary left")
    return said
