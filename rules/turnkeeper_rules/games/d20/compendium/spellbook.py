"""Changing which spells a sheet lists, and keeping the homebrew that it carries up to date."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import NONE, D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import entries, homebrew, known
from .entries import KINDS, key_of
from .known import HOMEBREW, UNPREPARED

Texts = Mapping[str, str]
"""A campaign's own entries, by name."""

ALL = "all"


def names(own: Texts) -> list[str]:
    """List the spells that can be added."""
    spells = (name for name, text in own.items() if homebrew.read(name, text).kind == "spell")
    return [*dict.fromkeys((*spells, *entries.every("spell")))]


def of(creature: D20Creature) -> dict[str, str]:
    """Return the terms of each spell that a creature lists."""
    return dict(known.listed(creature.sheet.stats.get("spells")))


def add(table: D20Table, creature: D20Creature, typed: str, own: Texts) -> None:
    added, every = {}, names(own)
    for name, terms in _listed(typed):
        entry = None if library.same_as(name, own) else entries.find("spell", name)
        name = entry.name if entry else pick(name, every, "spell")
        added[name] = _with(terms.lower(), HOMEBREW, holds=not entries.find("spell", name))
    _set(table, creature, of(creature) | added, own)
    table.record(Remark(table.ref(creature), f"knows {listing([*added], most=40)}.", ""))


def remove(table: D20Table, creature: D20Creature, typed: str) -> None:
    gone = _picked(creature, typed)
    _set(table, creature, {name: terms for name, terms in of(creature).items() if name not in gone})
    table.record(Remark(table.ref(creature), f"no longer knows {listing(gone, most=40)}.", ""))


def prepare(table: D20Table, creature: D20Creature, typed: str) -> None:
    """Leave only these prepared, of the spells that take a slot."""
    ready = [*of(creature)] if key_of(typed) == ALL else _picked(creature, typed)
    idle = {spell.entry.name for spell in library.spells(creature) if spell.takes_slot} - {*ready}
    spells = {name: _with(t, UNPREPARED, holds=name in idle) for name, t in of(creature).items()}
    _set(table, creature, spells)
    said = f"prepares {listing(ready, most=40) or 'nothing'}."
    table.record(Remark(table.ref(creature), said, ""))


def entries_named(creature: D20Creature) -> tuple[object, ...]:
    stats = creature.sheet.stats
    return tuple(filter(None, (stats.get("spells"), stats.get("features"))))


def with_homebrew(creature: D20Creature, texts: Texts) -> D20Creature:
    """Have a sheet carry the text of each of a campaign's entries that it lists."""
    sheet, carried = creature.sheet, {}
    by_key = {key_of(name): (name, text) for name, text in (*sheet.homebrew, *texts.items())}
    for kind in KINDS:
        for name, _ in known.listed(sheet.stats.get(f"{kind}s")):
            if (found := by_key.get(key_of(name))) and homebrew.read(*found).kind == kind:
                carried[found[0]] = found[1]
            elif not entries.find(kind, name):
                raise Refused(
                    f"{creature.name} lists the {kind} {quote(name)}, and the campaign has no "
                    "such homebrew. See /homebrew list."
                )
    return _counting_only_its_own(
        replace(creature, sheet=replace(sheet, homebrew=tuple(carried.items())))
    )


def without_homebrew(creature: D20Creature, name: str) -> D20Creature:
    """Take an entry off a sheet. If the compendium has one of that name, that takes its place."""
    sheet, stats = creature.sheet, dict(creature.sheet.stats)

    def is_other(listed: str) -> bool:
        return key_of(listed) != key_of(name)

    if all(is_other(carried) for carried, _ in sheet.homebrew):
        return creature
    for kind in (kind for kind in KINDS if not entries.find(kind, name)):
        stats[f"{kind}s"] = known.joined(_kept(known.listed(stats.get(f"{kind}s")), is_other))
    stats = {stat: value for stat, value in stats.items() if value != ""}
    carried = tuple(_kept([*sheet.homebrew], is_other).items())
    return _counting_only_its_own(
        replace(creature, sheet=replace(sheet, stats=stats, homebrew=carried))
    )


def _kept(pairs: list[tuple[str, str]], keeps: Callable[[str], bool]) -> dict[str, str]:
    return {name: value for name, value in pairs if keeps(name)}


def _counting_only_its_own(creature: D20Creature) -> D20Creature:
    counted = library.of(creature).limits
    used = {name: count for name, count in creature.sheet.used.items() if name in counted}
    return replace(creature, sheet=replace(creature.sheet, used=used))


def _listed(typed: str) -> list[tuple[str, str]]:
    if not (found := known.listed(typed)):
        raise Refused("Name a spell, or several with commas between.")
    return found


def _picked(creature: D20Creature, typed: str) -> list[str]:
    what = f"spell of {creature.name}'s"
    return [*dict.fromkeys(pick(name, of(creature), what) for name, _ in _listed(typed))]


def _with(terms: str, term: str, *, holds: bool) -> str:
    others = (other for other in map(str.strip, terms.split(",")) if other not in ("", term))
    return ", ".join((*others, *[term] * holds))


def _set(table: D20Table, creature: D20Creature, spells: Texts, own: Texts | None = None) -> None:
    text = known.written("spell", known.joined(spells))
    editing.set_stats(table, creature, {"spells": text or NONE})
    table.put(with_homebrew(table.current(creature), own or {}))
