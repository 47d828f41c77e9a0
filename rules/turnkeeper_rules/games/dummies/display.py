"""The text that describes a creature: its sheet, and its notes on the tracker."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear.stacks import carried
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import HOME
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.games.dummies.combat import engagement
from turnkeeper_rules.games.dummies.gear import ammunition, armor, bodies, hands, load
from turnkeeper_rules.games.dummies.gear.armor import Armor
from turnkeeper_rules.games.dummies.gear.items import divide_up
from turnkeeper_rules.games.dummies.gear.natural import is_beast
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.markup import Markup, join, md

from .sheet import ABILITIES, DAY, DummiesCreature, DummiesTable

_ARMOR_EFFECTS = {
    Armor.LIGHT: "+1 on movement checks",
    Armor.MEDIUM: "+1 on movement checks, +1 on Dexterity checks, cannot swim",
    Armor.HEAVY: "half speed, movement checks fail, +1 on Dexterity checks",
}
_BLOCKS = {
    "injuries": "blocks what would injure",
    "always": "blocks every hit",
    "never": "never blocks",
    "ask": "asks before blocking",
}
_CELLS_A_BAND = 3


def sheet_lines(table: DummiesTable, creature: DummiesCreature) -> Iterator[Markup]:
    sheet = creature.sheet
    yield join(" · ", (md("{} **{}**", a[:3].upper(), getattr(sheet, a)) for a in ABILITIES))
    skills = {"fighting": sheet.fighting, "morale": sheet.morale, **sheet.skills}
    ranks = [md("{} **{}**", name.capitalize(), each) for name, each in skills.items()]
    strain = f"strain {sheet.strain}" if sheet.strain else None
    beast = "beast" if is_beast(creature) else None
    wages = f"wages {sheet.daily_wages} a day" if sheet.daily_wages else None
    yield join(" · ", [*ranks, strain, "monstrous" if sheet.monstrous else None, beast, wages])
    yield from _load_lines(creature)
    if worn := armor.worn(creature):
        guard = armor.protection(creature).difficulty
        use = f"+{guard} Difficulty to be hit" if guard else "broken, so no protection"
        natural = any(item.is_armor and item.natural for item in creature.items)
        resting = "" if natural else "; resting gives nothing"
        yield md("In {}: {}; {}{}.", worn, use, _ARMOR_EFFECTS[worn], resting)
    if hands.shield(creature):
        yield md("Shield: {} (`block {}`).", _BLOCKS[sheet.block], sheet.block)
    place = None if sheet.place == HOME else f"at {sheet.place}"
    yield join(" · ", (f"Speed {armor.speed(creature)} ft", clock.show(sheet.clock), place))
    yield from (md("⚠️ {}", warning) for warning in _warnings(table, creature))


def notes(table: DummiesTable, creature: DummiesCreature, viewer: Viewer) -> Iterator[str]:
    """Yield a creature's tracker notes. Armor, a held shield and engagement are public."""
    if turns.is_out(table, creature):
        return
    if worn := armor.protection(creature):
        yield str(worn)
    if hands.shield(creature):
        yield "shield"
    if creature.sheet.dragging:
        yield "dragging"
    foe = table.creatures.get(creature.sheet.engaged or "")
    if foe and viewer.sees(foe) and not turns.is_out(table, foe):
        yield f"engaged with {foe.name}"
    if viewer.sees_stats(table.ref(creature)):
        yield from _private_notes(table, creature)


def clocks(creatures: Sequence[DummiesCreature]) -> Iterator[Markup]:
    """Yield lines with each creature's game time, end of week, and unfinished chores."""
    for time in sorted({each.sheet.clock for each in creatures}):
        there = [each for each in creatures if each.sheet.clock == time]
        yield md("**{}**: {}", clock.show(time), listing([each.name for each in there], most=40))
        week_ends = divide_up(time // DAY + 1, clock.DAYS_A_WEEK) * clock.DAYS_A_WEEK
        yield md("-# The weekly Wear checks come at the end of day {}.", week_ends)
        for creature in there:
            for item in carried(creature.items):
                if chore := item.chore:
                    work = creature.name, chore.task, item.name, chore.minutes - chore.elapsed
                    yield md("⏳ {} is {} {}: {} min to go.", *work)


def bar(creature: DummiesCreature) -> str:
    """Draw a load bar, with a group of cells for each band. A person's has a cell for a point."""
    limit, max_load = load.limit(creature), creature.sheet.max_load
    filled, length = (load.BANDS * _CELLS_A_BAND * each for each in (load.of(creature), limit))
    cells = "".join("▰" if cell < filled else "▱" for cell in range(0, length, max_load))
    return " ".join(wrap(cells, _CELLS_A_BAND))


def _private_notes(table: DummiesTable, creature: DummiesCreature) -> Iterator[str]:
    if engagement.is_outnumbered(table, creature):
        yield "outnumbered"
    for weapon in hands.weapons(creature):
        if weapon.is_ranged:
            shots = ammunition.shots(creature, weapon)
            unloaded = " (not loaded)" if shots and weapon.needs_loading else ""
            yield counted(shots, "shot") + unloaded


def _load_lines(creature: DummiesCreature) -> Iterator[Markup]:
    weight, limit = load.of(creature), load.limit(creature)
    cost, cost_of_more = load.cost(creature, weight), load.cost(creature, weight + 1)
    yield md("Load {} **{}**/{}: {}", bar(creature), weight, limit, cost)
    if weight >= limit:
        more = "is too much" if creature.sheet.dragging else "must be dragged"
    elif cost_of_more == cost:
        more = "costs nothing"
    else:
        more = f"leaves {cost_of_more}"
    yield md("-# One more item {}.", more)


def _warnings(table: DummiesTable, creature: DummiesCreature) -> Iterator[str]:
    if creature.sheet.dragging:
        yield "Dragging: always unaware, and can only move until /drag stop."
    if bearer := bodies.bearer(table, creature):
        yield "Being hauled." if bearer.hidden else f"Hauled by {bearer.name}."
    if not creature.sheet.monstrous and engagement.outnumbered_at(table, creature) == 1:
        why = "Fighting 0" if hands.weapons(creature) else "no weapon in hand"
        yield f"With {why}, a single foe outnumbers {creature.name}: one armed hit can kill."
    for weapon in hands.weapons(creature):
        if weapon.is_ranged and not ammunition.shots(creature, weapon):
            yield f"No {ammunition.NAMES[weapon.kind]} for {weapon.name}."
