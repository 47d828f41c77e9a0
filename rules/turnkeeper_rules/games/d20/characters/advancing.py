"""Gaining a level, with suggestions for the choices that it brings."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.stats import CLASS, PACT_SLOTS
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Fixable, Refused

from . import answering, building, classes, experience
from .choosing import Picked, names_in
from .events import LevelGained, Opening


def gain_level(table: D20Table, creature: D20Creature, typed: str | None) -> None:
    """Add a level in the class named, or in the only one. A GM needs no XP, and no scores."""
    before = answering.given_of(table, creature)
    text = _next_classes(table, creature, typed)
    earlier = {picked.name: picked for picked in building.derive(before).choices}
    editing.set_stats(table, creature, {CLASS: text, **_suggested_scores(before, text, earlier)})
    _keep_spells(table, table.current(creature), earlier)
    sheet = table.current(creature).sheet
    openings = tuple(_openings(sheet.given or {}, earlier))
    gains = tuple(_gains(creature.sheet, sheet, {n for o in openings for n in o.suggested}))
    table.record(
        LevelGained(table.ref(creature), experience.level_of(sheet), text, gains, openings)
    )
    experience.offer_level(table, creature)


def _next_classes(table: D20Table, creature: D20Creature, typed: str | None) -> str:
    sheet, name, by_gm = creature.sheet, creature.name, table.controller is Controller.GM
    xp, needed = experience.xp_of(table, sheet), experience.next_level_at(table, sheet)
    if creature.has(DEAD):
        raise Refused(f"{name} is dead, and gains no levels.")
    if needed is None:
        raise Refused(f"{name} is at level {classes.HIGHEST_LEVEL}, which is the highest.")
    if xp < needed and not by_gm:
        raise Refused(
            f"{name} has {xp:,} XP, and the next level takes {needed:,}. A GM can give it sooner."
        )
    levels = Counter({cls.key: level for cls, level in building.levels_of(sheet.given)})
    if typed is None and len(levels) > 1:
        raise Fixable.by_any(f"In which class does {name} gain it?", "class", [*levels])
    key = next(iter(levels)) if typed is None else pick(typed, classes.every(), "class")
    levels[key] += 1
    text = classes.written((classes.every()[key], level) for key, level in levels.items())
    if levels[key] == 1 and not by_gm and (low := building.unmet({**sheet.stats, CLASS: text})):
        raise Refused(f"To add {key}, {name} needs {listing(low)}. A GM can allow it anyway.")
    return text


def _suggested_scores(before: Stats, text: str, earlier: Mapping[str, Picked]) -> Stats:
    """Put each new point on the most useful score with room. Defaults ignore typed scores."""
    after, scores = {**before, CLASS: text}, building.derive(before).stats
    for picked in building.derive(after).choices:
        old = earlier[picked.name].names if picked.name in earlier else []
        if picked.choice.picks == "scores" and picked.room > len(old):
            free = (n for n in picked.options for _ in range(int(scores[n]), picked.choice.highest))
            new = [*islice(free, picked.room - len(old))]
            typed = {name: int(before[name]) + new.count(name) for name in new if name in before}
            kept = {name: before[name] for name in ABILITIES if name in before}
            return {**building.answer(after, picked.name, [*old, *new]), **kept, **typed}
    return {}


def _keep_spells(table: D20Table, creature: D20Creature, earlier: dict[str, Picked]) -> None:
    """Make answers of default spells that those of a higher level would push out."""
    for picked in building.derive(creature.sheet.given or {}).choices:
        if picked.choice.picks == "spells" and (was := earlier.get(picked.name)):
            old = [name for name in was.names if name in picked.options]
            if {*old} - {*picked.names}:
                creature = table.current(creature)
                answer = building.answer(creature.sheet.given or {}, picked.name, old)
                editing.set_stats(table, creature, answer)
                earlier[picked.name] = was._replace(given=old, defaults=())


def _openings(given: Stats, earlier: Mapping[str, Picked]) -> Iterator[Opening]:
    for picked in building.derive(given).choices:
        was = earlier.get(picked.name)
        if (room := picked.room - (was.room if was else 0)) > 0:
            new = Counter(picked.names) - Counter(was.names if was else ())
            kept = len(answering.settled(was)) if was else 0
            yield Opening(picked.name, tuple(new.elements()), kept, room)


def _gains(old: Sheet, new: Sheet, chosen: set[str]) -> Iterator[str]:
    yield f"{new.max_hp - old.max_hp:+} HP"
    for stat in ("prof", "speed", "subclass", "slots", PACT_SLOTS):
        if stat in new.stats and new.stats[stat] != old.stats.get(stat):
            yield f"{stat} {new.stats[stat]}"
    for stat in ("features", "spells"):
        had = {*names_in(old.stats, stat), *chosen}
        yield from (name for name in names_in(new.stats, stat) if name not in had)
