"""Changing a sheet's spells and features, and keeping the homebrew that it carries up to date."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.characters.choosing import names_in
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import NONE, D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import entries, homebrew, known
from .entries import KINDS, Kind, key_of
from .known import HOMEBREW, UNPREPARED

Texts = Mapping[str, str]
"""A campaign's own entries, by name."""

ALL = "all"
_HAS = {"spell": "knows", "feature": "has"}


def names(own: Texts, kind: Kind, edition: str) -> list[str]:
    """List the spells or features that can be added."""
    made = (name for name, text in own.items() if homebrew.read(name, text).kind == kind)
    return [*dict.fromkeys((*made, *entries.every(kind, edition)))]


def of(creature: D20Creature, kind: Kind = "spell") -> dict[str, str]:
    """Return the terms of each spell or feature that a creature lists."""
    return dict(known.listed(creature.sheet.stats.get(f"{kind}s")))


def add(
    table: D20Table, creature: D20Creature, typed: str, own: Texts, kind: Kind = "spell"
) -> None:
    edition = creature.sheet.edition
    added, every = {}, names(own, kind, edition)
    for name, terms in _listed(typed, kind):
        entry = None if library.same_as(name, own) else entries.find(kind, name, edition)
        name = entry.name if entry else pick(name, every, kind)
        added[name] = _with(terms.lower(), HOMEBREW, holds=not entries.find(kind, name, edition))
    after = _set(table, creature, kind, _given(creature, kind) | added, own=own)
    said = f"{_HAS[kind]} {listing([*added], most=40)}"
    if lost := [name for name in of(creature, kind) if name not in of(after, kind)]:
        said += f", in place of {listing(lost, most=40)}"
    table.record(Remark(table.ref(creature), f"{said}.", ""))


def remove(table: D20Table, creature: D20Creature, typed: str, kind: Kind = "spell") -> None:
    gone = _picked(creature, typed, kind)
    kept = {name: terms for name, terms in _given(creature, kind).items() if name not in gone}
    after = _set(table, creature, kind, kept, gone=gone)
    said = f"no longer {_HAS[kind]} {listing(gone, most=40)}."
    if new := [name for name in of(after, kind) if name not in of(creature, kind)]:
        said += f" Until something else is added, that leaves room for {listing(new, most=40)}."
    table.record(Remark(table.ref(creature), said, ""))


def prepare(table: D20Table, creature: D20Creature, typed: str) -> None:
    """Leave only these prepared, of the spells that take a slot. What a class grants always is."""
    ready = [*of(creature)] if key_of(typed) == ALL else _picked(creature, typed, "spell")
    idle = {spell.entry.name for spell in library.spells(creature) if spell.takes_slot} - {*ready}
    chosen, given = {*_given(creature, "spell")}, editing.given_on(creature.sheet)
    if given is creature.sheet.given:
        chosen.update(name for picked in building.derive(given).choices for name in picked.names)
    spells = {
        name: _with(terms, UNPREPARED, holds=name in idle)
        for name, terms in of(creature).items()
        if name in chosen
    }
    _set(table, creature, "spell", spells)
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
            elif not entries.find(kind, name, sheet.edition):
                raise Refused(
                    f"{creature.name} lists the {kind} {quote(name)}, and the campaign has no "
                    "such homebrew. See /homebrew list."
                )
    return _counting_only_its_own(
        replace(creature, sheet=replace(sheet, homebrew=tuple(carried.items())))
    )


def without_homebrew(creature: D20Creature, name: str) -> D20Creature:
    """Take an entry off a sheet. If the compendium has one of that name, that takes its place."""
    sheet = creature.sheet

    def is_other(listed: str) -> bool:
        return key_of(listed) != key_of(name)

    def cleared(stats: Stats) -> Stats:
        lists = (f"{kind}s" for kind in KINDS if not entries.find(kind, name, sheet.edition))
        kept = {
            stat: known.joined(_kept(known.listed(stats.get(stat)), is_other)) for stat in lists
        }
        return {stat: value for stat, value in {**stats, **kept}.items() if value != ""}

    if all(is_other(carried) for carried, _ in sheet.homebrew):
        return creature
    carried = tuple(_kept([*sheet.homebrew], is_other).items())
    given = sheet.given and cleared(sheet.given)
    sheet = replace(sheet, stats=cleared(sheet.stats), given=given, homebrew=carried)
    return _counting_only_its_own(replace(creature, sheet=sheet))


def _kept(pairs: list[tuple[str, str]], keeps: Callable[[str], bool]) -> dict[str, str]:
    return {name: value for name, value in pairs if keeps(name)}


def _counting_only_its_own(creature: D20Creature) -> D20Creature:
    counted = library.of(creature).limits
    used = {name: count for name, count in creature.sheet.used.items() if name in counted}
    return replace(creature, sheet=replace(creature.sheet, used=used))


def _listed(typed: str, kind: Kind) -> list[tuple[str, str]]:
    if not (found := known.listed(typed)):
        raise Refused(f"Name a {kind}, or several with commas between.")
    return found


def _picked(creature: D20Creature, typed: str, kind: Kind) -> list[str]:
    what = f"{kind} of {creature.name}'s"
    listed = of(creature, kind)
    return [*dict.fromkeys(pick(name, listed, what) for name, _ in _listed(typed, kind))]


def _with(terms: str, term: str, *, holds: bool) -> str:
    others = (other for other in map(str.strip, terms.split(",")) if other not in ("", term))
    return ", ".join((*others, *[term] * holds))


def _given(creature: D20Creature, kind: Kind) -> dict[str, str]:
    return dict(known.listed(editing.given_on(creature.sheet).get(f"{kind}s")))


def _set(
    table: D20Table,
    creature: D20Creature,
    kind: Kind,
    listed: Texts,
    *,
    gone: Sequence[str] = (),
    own: Texts | None = None,
) -> D20Creature:
    edition = creature.sheet.edition
    changes = {f"{kind}s": known.written(kind, known.joined(listed), edition) or NONE}
    if (given := editing.given_on(creature.sheet)) is creature.sheet.given:
        # Otherwise its class would give them back.
        shipped = (name for name in gone if entries.find(kind, name, edition))
        declined = (*names_in(given, "without"), *shipped)
        changes["without"] = ", ".join(name for name in declined if name not in listed) or NONE
    editing.set_stats(table, creature, changes)
    return table.put(with_homebrew(table.current(creature), own or {}))
