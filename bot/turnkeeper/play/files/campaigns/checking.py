"""Read a campaign export, and check all of it before anything is saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from turnkeeper.play.engine.homebrew import MOST_ENTRIES
from turnkeeper.play.files import bestiary_files, dry_run, json_files, validation
from turnkeeper.play.files.json_files import Document, listed, reading
from turnkeeper.play.files.maps import imports as map_imports
from turnkeeper.play.files.random_tables.exports import tables_in
from turnkeeper.play.files.schema import (
    AnyEntry,
    EncounterEntry,
    Export,
    HomebrewEntry,
    export_type,
)
from turnkeeper.store.records import new_id
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear import price_lists
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from . import pauses
from .imported_log import ImportedLog

MOST_CREATURES = 5000
"""The limit on creatures in play, and separately on retired ones."""
MOST_FIGHTS = 1000
MOST_ASKS = 5000
MOST_LOOSE_ITEMS = 10 * limits.ITEMS_IN_A_PILE

_READ_APART = ("characters", "retired", "bestiary", "random_tables", "homebrew", "maps", "log")


@dataclass(frozen=True)
class CheckedExport:
    """An export that has passed every check, under new ids."""

    export: Export[Any, Any]
    log: ImportedLog
    new_ids: Mapping[str, str]
    """By the ids in the file, which the log still has."""

    @cached_property
    def public(self) -> frozenset[int]:
        """The channels that every player could see. Of an older file, that is only an only one."""
        export = self.export
        if export.public_channels is not None:
            return frozenset(map(int, export.public_channels))
        placed: tuple[Any, ...] = (*export.encounters, *export.asks, *export.piles, *export.maps)
        channels = self.log.channels | {int(each.channel) for each in placed if each.channel}
        return frozenset(channels if len(channels) == 1 else ())

    def is_public(self, channel: str | None) -> bool:
        return channel is not None and int(channel) in self.public


def read(data: bytes) -> CheckedExport:
    log = ImportedLog()
    rules, document = json_files.load(data, log.add)
    if "encounters" not in document and "log" not in document:
        raise Refused("That file is not a whole campaign. For a character, use /character import.")
    ids = {old: new_id() for old in log.ids} | json_files.new_ids(document)
    document = {"retired": [], "bestiary": []} | json_files.with_new_ids(document, ids)
    export = _head(rules, document).model_copy(
        update={
            "characters": _characters(rules, document, "characters"),
            "retired": _characters(rules, document, "retired"),
            "bestiary": bestiary_files.monsters_in(rules, document),
            "random_tables": tables_in(document),
            "homebrew": _homebrew(rules, document),
            "maps": map_imports.maps_in(document),
        }
    )
    _check_creatures(rules, export)
    _check_asks(export)
    map_imports.check_against(export)
    fights = tuple(_encounter(rules, export, *each) for each in enumerate(export.encounters))
    listed(document, "log")
    if log.fault:
        raise log.fault
    return CheckedExport(export.model_copy(update={"encounters": fights}), log, ids)


def _homebrew(rules: AnyRuleset, document: Document) -> tuple[HomebrewEntry, ...]:
    found: dict[tuple[str, bool], HomebrewEntry] = {}
    for written in listed({"homebrew": []} | document, "homebrew", MOST_ENTRIES):
        with reading("homebrew"):
            entry = json_files.validated(HomebrewEntry, written)
            validation.name(entry.name)
            rules.read_homebrew(entry.name, entry.text)
            is_new = found.setdefault((fold(entry.name), entry.waiting), entry) is entry
            validation.require(is_new, f"{entry.name} is there twice.")
    return tuple(found.values())


def _head(rules: AnyRuleset, document: Document) -> Export[Any, Any]:
    listed(document, "encounters", MOST_FIGHTS)
    head = {key: value for key, value in document.items() if key not in _READ_APART}
    with reading(""):
        export = json_files.validated(export_type(rules), head | {"characters": []})
        fights = [fight | {"pause": None} for fight in head["encounters"]]  # It may hold a map.
        validation.require_bounded(head | {"public_channels": None, "encounters": fights})
    with reading("name"):
        validation.name(export.name)
    with reading("piles"):
        lying = [item for pile in export.piles for item in pile.items]
        validation.require(len(lying) <= MOST_LOOSE_ITEMS, "there are too many items.")
        validation.items(rules, lying)
        followed = (each.encounter for each in export.piles if each.encounter is not None)
        is_there = all(each < len(export.encounters) for each in followed)
        validation.require(is_there, "a pile's fight is missing.")
    with reading("shop"):
        for offer in export.shop:
            validation.name(offer.name)
        if export.shop:
            price_lists.by_key(rules.require_gear(), export.shop)
    with reading("options"):
        return export.model_copy(update={"options": validation.options(rules, export.options)})


def _characters(rules: AnyRuleset, document: Document, key: str) -> tuple[AnyEntry, ...]:
    entries = []
    for index, written in enumerate(listed(document, key, MOST_CREATURES)):
        with reading(f"{key}.{index}"):
            entries.append(validation.character(rules, written))
    return tuple(entries)


def _check_creatures(rules: AnyRuleset, export: Export[Any, Any]) -> None:
    ids = [each.id for each in (*export.characters, *export.retired)]
    enlisted = [id for each in export.encounters for id in each.fight.members]
    fighting, in_play = set(enlisted), {each.id for each in export.characters}
    roster = [c.name for c in export.characters if c.side == PARTY or c.has_had_a_player]
    most = limits.CHARACTERS_IN_A_CAMPAIGN
    with reading("encounters"):
        validation.require(len(fighting) == len(enlisted), "someone has joined twice.")
        validation.require(fighting <= in_play, "a fight has a member who is not in “characters”.")
    with reading("characters"):
        validation.require(len(set(ids)) == len(ids), "two characters have the same id.")
        validation.require(len(roster) <= most, f"a campaign holds {most} characters.")
        validation.distinct(roster, "characters")
        engaged = fighting.union(*(each.board.waiting for each in export.maps))
        free = len(in_play - engaged)
        validation.require(free <= most + limits.CAPTIVES, "there are too many captives.")
        for each in export.characters:
            is_captive = rules.takes_captives and not each.has_had_a_player
            is_foe = each.side != PARTY and not is_captive
            at_large = each.id not in engaged and (each.hidden or is_foe)
            validation.require(not at_large, f"{each.name} is hidden or a foe, and is in no fight.")


def _check_asks(export: Export[Any, Any]) -> None:
    ids = [each.id for each in (*export.characters, *export.retired)]
    ids += [each.id for each in export.asks]
    with reading("asks"):
        validation.require(len(export.asks) <= MOST_ASKS, f"there can be at most {MOST_ASKS}.")
        validation.require(len(set(ids)) == len(ids), "an id is used twice.")
        for each in export.asks:
            once = len(set(each.waiting)) == len(each.waiting)
            validation.require(once, "someone is asked twice.")


def _encounter(
    rules: AnyRuleset, export: Export[Any, Any], index: int, entry: EncounterEntry
) -> EncounterEntry:
    enlisted = set(entry.fight.members)
    members = (each.creature() for each in export.characters if each.id in enlisted)
    table = dry_run.table_of(rules, *members, fight=entry.fight)
    with reading(f"encounters.{index}"):
        options = validation.options(rules, entry.options)
        table.options = {**export.options, **options}
        validation.encounter(table, entry)
    for mapped in export.maps:
        if mapped.encounter == index:
            table.map, table.board = mapped.map, mapped.board
    with reading(f"encounters.{index}.pause"):
        pauses.check(table, entry.pause)
    return entry.model_copy(update={"options": options})
