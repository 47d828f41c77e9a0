"""Changing a sheet's stats, actions and counters."""

import re
from collections.abc import Mapping
from dataclasses import replace

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import growth
from turnkeeper_rules.core.parsing.names import fold, hint, pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import content, editions
from . import stats as all_stats
from .actions import clauses, does, library, uses
from .actions.formulas import Formula
from .actions.model import LEGENDARY, Action, Damage, Limit
from .characters import building
from .combat import damage, health
from .events import Remark
from .gear import starting
from .options import edition_of, is_old_school, year
from .reading import features
from .reading.draft import Draft
from .sheet import ACTION, COUNTER, MOST_HP, NONE, NOTE, D20Creature, D20Table, Sheet, named
from .stats import CLASS, STARTING_GEAR

_NOT_STATS = ("hp", "max_hp", "temp_hp", STARTING_GEAR)


def new_sheet(stats: Stats) -> Sheet:
    """Make a sheet whose hit points `set_stats` has yet to give it."""
    given = _merged({}, stats)
    sheet = Sheet(hp=0, max_hp=0, stats=given)
    if building.levels_of(given):
        return replace(building.rebuilt(sheet, given, ()), hp=0, max_hp=0)
    return sheet


def stats_of(creature: D20Creature) -> Stats:
    sheet = creature.sheet
    temporary = {"temp_hp": sheet.temp_hp} if sheet.temp_hp else {}
    typed = {name: value for name, value in given_on(sheet).items() if name != "max_hp"}
    return {"hp": sheet.hp, "max_hp": sheet.max_hp, **temporary, **typed}


def given_on(sheet: Sheet) -> Stats:
    """Return the stats that an edit changes. In another shape, they are that shape's."""
    return sheet.stats if sheet.given is None or sheet.true_form else sheet.given


def set_stats(table: D20Table, creature: D20Creature, stats: Stats) -> None:
    _set_stats(table, creature, stats)
    take_edition(table, table.current(creature))


def take_edition(table: D20Table, creature: D20Creature) -> str | None:
    sheet, edition = creature.sheet, edition_of(table)
    if sheet.edition == edition or sheet.true_form or is_old_school(table):
        return None
    try:
        with table.attempt():
            _set_stats(table, creature, editions.changes(given_on(sheet), edition))
    except Refused as reason:
        return f"{creature.name} keeps the rules of the {year(sheet.edition)} edition. {reason}"
    return f"{creature.name} keeps what was given, with the spells and features of {year(edition)}."


def _set_stats(table: D20Table, creature: D20Creature, stats: Stats) -> None:
    before, old = creature, creature.sheet
    new = _edited(table, creature, stats)
    creature = table.set_sheet(creature, new)
    _require_sound(creature)
    counted = uses.limits(creature)
    used = {name: min(n, counted[name].most) for name, n in old.used.items() if name in counted}
    dropped = library.actions(before).keys() - library.actions(creature).keys()
    answers = {name: when for name, when in old.reactions.items() if name not in dropped}
    creature = table.set_sheet(creature, replace(creature.sheet, used=used, reactions=answers))
    if not creature.has(DEAD) and not new.hp and (old.hp or not old.max_hp):
        health.fall(table, creature)
    elif new.hp and old.max_hp and not old.hp:
        health.wake(table, creature)
    growth.follow_sheet(table, before)
    if STARTING_GEAR in stats:
        if old.max_hp:
            raise Refused("A character that is already made takes it in /character choices.")
        starting.take(table, creature)


def derived_anew(creature: D20Creature) -> Sheet:
    sheet = creature.sheet
    given = (sheet.true_form or sheet).given
    if given is not None and not building.levels_of(given):
        raise Refused("“given” is for a sheet that has class levels.")
    if given is None or sheet.true_form:
        return sheet
    return building.rebuilt(sheet, given, creature.items)


def adopt(table: D20Table, creature: D20Creature, replaced: D20Creature | None) -> None:
    if replaced:
        growth.follow_sheet(table, replaced)


def save_action(table: D20Table, creature: D20Creature, name: str, text: str) -> None:
    """Add or replace an action, typed or pasted. Unlike other stats, a player can in a fight."""
    name, draft = clauses.name_of(name, ACTION), Draft(edition=creature.sheet.edition)
    name = next((each for each in library.actions(creature) if fold(each) == fold(name)), name)
    if not features.read_one(draft, name, text):
        draft.put(f"{ACTION} {name}", str(does.read(text.strip())))
    set_stats(table, creature, {f"{NOTE} {name}": NONE, **draft.stats})
    for each, written in named(draft.stats, ACTION).items():
        line = does.read(written)
        saved = replace(line, limit=line.limit or does.limit_in(each))
        table.record(Remark(table.ref(creature), f"has the action {each}: {saved}.", ""))
    if named(draft.stats, NOTE):
        kept = "keeps that text as a note, since not all of it is automated."
        table.record(Remark(table.ref(creature), kept, ""))


def delete_action(table: D20Table, creature: D20Creature, typed: str) -> None:
    name = pick(typed, named(creature.sheet.stats, ACTION), f"action of {creature.name}'s")
    for other, action in library.actions(creature).items():
        if any(library.same_as(part, [name]) for each in action.routines for _, part in each):
            raise Refused(f"{other} uses {name}. Change or delete {other} first.")
    set_stats(table, creature, {f"{ACTION} {name}": NONE, f"{NOTE} {name}": NONE})
    table.record(Remark(table.ref(creature), f"no longer has the action {name}.", ""))


def count(
    table: D20Table,
    creature: D20Creature,
    typed: str,
    change: int | None,
    most: int | None,
    rest: str | None,
) -> None:
    """Apply `/counter`, which spends one use if it is given nothing else to do."""
    if most is not None or rest is not None:
        _set_counter(table, creature, clauses.name_of(typed, COUNTER), most, rest)
    elif not uses.limits(creature):
        raise Refused(f"{creature.name} has no counter yet. Give a “max” to start one.")
    elif change is None:
        change = -1
    if change is not None:
        uses.change(table, table.current(creature), typed, change)


def _set_counter(
    table: D20Table, creature: D20Creature, name: str, most: int | None, rest: str | None
) -> None:
    counters = named(creature.sheet.stats, COUNTER)
    name = next((each for each in counters if fold(each) == fold(name)), name)
    if name not in counters and not most:
        raise Refused(f"There is no counter called {quote(name)}. Give a “max” to start one.")
    old = does.read_limit(counters[name]) if name in counters else Limit(1, "long")
    refill = {None: old.rest, "none": None}.get(rest, rest)
    text = f"{most or old.most} per {refill} rest" if refill else str(Limit(most or old.most))
    set_stats(table, creature, {f"{COUNTER} {name}": NONE if most == 0 else text})
    said = f"no longer counts {name}." if most == 0 else f"counts {name}: {text}."
    table.record(Remark(table.ref(creature), said, ""))


def _edited(table: D20Table, creature: D20Creature, changes: Stats) -> Sheet:
    old = creature.sheet
    if old.true_form and CLASS in changes and changes[CLASS] != old.stats.get(CLASS):
        raise Refused(f"{creature.name} is in another shape. Change its class once it is back.")
    stats = _merged(given_on(old), changes)
    if building.levels_of(stats) and not (old.true_form or is_old_school(table)):
        return _built(table, creature, stats, changes)
    all_stats.require_kept(changes)
    if old.given is not None and not old.true_form:
        if not old.max_hp and not ("ac" in changes and changes.keys() & {"hp", "max_hp"}):
            raise Refused("In the style osr a class is a label. Add, for example: hp 8, ac 12.")
        kept = old.stats if old.max_hp and is_old_school(table) else {"ac": old.ac}
        stats = _merged({**kept, **stats}, changes)
    new = _with_hit_points(table, creature, changes)
    return replace(new, stats=stats, given=old.given if old.true_form else None)


def _built(table: D20Table, creature: D20Creature, given: Stats, changes: Stats) -> Sheet:
    """Derive a sheet from its class. It keeps a maximum of its own only if that differs."""
    old, given = creature.sheet, dict(given)
    level = sum(count for _, count in building.levels_of(given))
    given.pop("level", None)
    if changes.get("level", NONE) not in (NONE, level):
        raise Refused(f"The level follows from the class, which is {given[CLASS]}. Change that.")
    before = old.given or {}
    if "max_hp" in before and changes.get("max_hp") != NONE:
        given["max_hp"] = before["max_hp"]
    elif old.given is None and old.max_hp and changes.get("max_hp") != NONE:
        given["max_hp"] = old.max_hp - old.max_hp_change
    # A form sends these back as they were.
    as_before = {"hp": old.hp, "max_hp": old.max_hp} if old.max_hp else {}
    changes = {name: value for name, value in changes.items() if as_before.get(name) != value}
    advances = before and any(before.get(name) != given.get(name) for name in (CLASS, "improved"))
    if advances:
        given = dict(building.advanced(before, given, changes))
    sheet = building.rebuilt(old, given, creature.items)
    if advances and old.hp:
        sheet = replace(sheet, hp=max(sheet.hp, old.hp + sheet.max_hp - old.max_hp))
    typed = {name: value for name, value in changes.items() if (name, value) != ("max_hp", NONE)}
    if not old.max_hp and typed.keys() & {"hp", "max_hp"}:
        sheet = replace(sheet, hp=0, max_hp=0)
    new = _with_hit_points(table, replace(creature, sheet=sheet), typed)
    if new.max_hp == sheet.max_hp:
        return new
    given.pop("max_hp", None)
    most = new.max_hp - new.max_hp_change
    if most != building.derive(given, creature.items).stats["max_hp"]:
        given["max_hp"] = most
    return replace(new, given=given)


def _merged(old: Stats, changes: Stats) -> Stats:
    """Lay changes over stats. A name that differs only in its case is the same name."""
    keys = {fold(key): key for key in old}
    merged = {**old, **{keys.get(fold(key), key): value for key, value in changes.items()}}
    return {key: each for key, each in merged.items() if each != NONE and key not in _NOT_STATS}


def _with_hit_points(table: D20Table, creature: D20Creature, stats: Stats) -> Sheet:
    """`hp` raises the maximum if need be. A new maximum neither wounds nor heals."""
    old, given = creature.sheet, stats.get("hp")
    if isinstance(given, str):
        given = min(
            MOST_HP, max(1, damage.roll_one(table, creature, Damage(Formula.read(given))).total)
        )
    most = int(stats.get("max_hp", max(old.max_hp, given or 0)))
    is_as_it_was = given is None or (given == old.hp and old.max_hp)
    hp = (most if old.hp == old.max_hp else min(old.hp, most)) if is_as_it_was else given or 0
    if not most:
        raise Refused("A new sheet needs at least 1 hp.")
    if hp > most:
        raise Refused(f"hp is {hp}, and max_hp only {most}. Raise max_hp too, or leave it out.")
    temporary = stats.get("temp_hp", old.temp_hp)
    return replace(old, hp=hp, max_hp=most, temp_hp=0 if temporary == NONE else int(temporary))


def _require_sound(creature: D20Creature) -> None:
    stats, actions = creature.sheet.stats, library.actions(creature)
    for kind, most in all_stats.MOST_NAMED.items():
        if len(named(given_on(creature.sheet), kind)) > most:
            raise Refused(f"A sheet holds {most} {kind}s. Remove some first.")
    if len(all_stats.skills_of(stats)) > all_stats.MOST_SKILLS:
        raise Refused(f"A sheet holds {all_stats.MOST_SKILLS} skills. Leave some out.")
    if sum(map(len, named(stats, NOTE).values())) > all_stats.ALL_NOTES_LENGTH:
        raise Refused(f"A sheet holds {all_stats.ALL_NOTES_LENGTH:,} characters of notes.")
    counters = library.of(creature).counters
    for name in named(stats, ACTION):
        action = actions[name]
        _require_parts(name, action, actions)
        if action.counter and not library.same_as(action.counter, counters):
            raise Refused(f"{name} uses {action.counter}, which needs to be a /counter.")
        if action.limit and fold(name) in map(fold, counters):
            raise Refused(f"{name} cannot be both a limited action and a counter. Rename one.")
        if "prof" not in stats and re.search(r"[-+ ]prof\b", f" {stats[f'{ACTION} {name}']}"):
            raise Refused(f"{name} names prof, so the sheet needs it, such as prof +2.")


def _require_parts(name: str, action: Action, actions: Mapping[str, Action]) -> None:
    for part in (part for routine in action.routines for _, part in routine):
        found = library.same_as(part, actions)
        if found is None and (common := library.same_as(part, content.ACTIONS)):
            raise Refused(
                f"For a {common} of your own, write {quote(content.ACTIONS[common])} "
                f"in place of {quote(part)}."
            )
        if found is None or found == name:
            others = [each for each in actions if each != name]
            raise Refused(
                f"{name} needs an action called {quote(part)}. "
                f"{hint(part, others)} An action is written like: {does.EXAMPLES}."
            )
        if actions[found].routines or not actions[found].harms:
            raise Refused(f"{name} can list attacks and saves, and {found} is neither.")
        if actions[found].cost == LEGENDARY:
            raise Refused(f"{name} cannot list {found}, which is a legendary action.")
