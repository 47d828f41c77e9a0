"""The text that describes a creature: its sheet, its actions, and its notes on the tracker."""

import re
from collections.abc import Iterator, Mapping

from turnkeeper_rules.core import wording
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.markup import Markup, join, md

from . import defences
from .actions import choosing, library, uses
from .actions.model import PASSIVE
from .characters import building
from .combat import economy, health
from .compendium import known, numbers
from .effects import bearing, reactions
from .events import death_saves
from .sheet import NOTE, D20Creature, D20Table, bonus, modifier, named
from .stats import TYPED_AS, skills_of
from .terms import ABILITIES

_OF_A_CHARACTER = ("subclass", "species", "background", "darkvision")
_WEAPON_KINDS = re.compile(r", weapon \([^()]*\)")
"""What the rules match a derived weapon by. A player has no use for it."""


def sheet_lines(table: D20Table, creature: D20Creature) -> Iterator[Markup]:
    sheet, stats = creature.sheet, creature.sheet.stats
    main = {
        "AC": sheet.ac,
        "Initiative": f"{bonus(table, sheet, 'init', 'dex'):+}",
        "Speed": f"{stats.get('speed', bearing.USUAL_SPEED)} ft",
        **{
            TYPED_AS.get(name, name).title(): stats[name]
            for name in ("size", "prof", "save", "morale", *TYPED_AS, *_OF_A_CHARACTER)
            if name in stats
        },
        **({"XP": f"{xp:,}"} if (xp := sheet.number("xp")) is not None else {}),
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
    own = library.of(creature)
    # A class has too many to spell out those that need no decision.
    quiet = [
        source
        for source in own.features
        if all(own.actions[n].cost == PASSIVE for n in source.entry.does if n in own.actions)
        if creature.sheet.given is not None or not source.entry.does
    ]
    if quiet:
        yield md("🎖️ **Features**: {}", ", ".join(source.entry.name for source in quiet))
    for name, action in own.actions.items():
        if own.spell(name) or own.sources.get(name) in quiet:
            continue
        mark = "⚡" if action.trigger else "⚔️" if action.harms else "✨"
        remarks = (
            name == default and "the default",
            name in counted and f"{uses.left(creature, name)} left",
            name in answers and f"set to {answers[name]}",
        )
        said = ", ".join(remark for remark in remarks if remark)
        text = _WEAPON_KINDS.sub("", own.texts[name]) if creature.sheet.given else own.texts[name]
        yield md("{} **{}**: {}{}", mark, name, text, said and f" ({said})")
    slots = (name for level in _slots_shown(creature) for name in library.of(creature).slots[level])
    shown_with_spells = {*slots, *(spell.entry.name for spell in library.spells(creature))}
    for name in library.of(creature).counters:
        if name.startswith(building.HIT_DICE) and creature.sheet.given:
            yield md(
                "🔢 **{}**: {} of {} left", name, uses.left(creature, name), counted[name].most
            )
        elif name not in shown_with_spells:
            yield md("🔢 **{}**: {} ({} left)", name, counted[name], uses.left(creature, name))
    yield from spell_lines(creature)


def spell_lines(creature: D20Creature) -> Iterator[Markup]:
    """Yield a caster's figures, and a line for each level with its slots and its spells."""
    spells, stats = library.spells(creature), creature.sheet.stats
    slots, counters = _slots_shown(creature), library.of(creature).slots
    if spells:
        figures = numbers.of(stats)
        yield md("📖 **Spells**: DC {}, attack {}", figures["dc"], f"{figures['attack']:+}")
    for level in sorted({*slots, *(spell.entry.level or 0 for spell in spells)}):
        names = counters[level] if level in slots else []
        most = sum(uses.limits(creature)[name].most for name in names)
        left = f" ({slots[level]} of {wording.counted(most, 'slot')} left)" if most else ""
        if most and (pact := uses.limits(creature).get(known.pact_name(level))):
            left = f"{left[:-1]}, {pact.most} refilled by a short rest)"
        names = sorted(_listed(creature, spell) for spell in spells if spell.entry.level == level)
        title = f"Level {level}" if level else "Cantrips"
        yield md("**{}**{}: {}", title, left, ", ".join(names) or "no spell")


def _slots_shown(creature: D20Creature) -> Mapping[int, int]:
    """Slots that are plain counters are shown with the other counters."""
    slots, counters = library.slots_left(creature), library.of(creature).counters
    has_pact = any(known.pact_name(level) in counters for level in slots)
    return slots if has_pact or "slots" in creature.sheet.stats else {}


def _listed(creature: D20Creature, spell: known.Known) -> str:
    name = spell.entry.name
    terms = f"{spell.terms}, {uses.left(creature, name)} left" if spell.limit else spell.terms
    return f"{name} ({terms})" if terms else name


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
