"""The monsters in a file, whichever kind of file it is."""

from turnkeeper.play.campaign.bestiary import MOST_MONSTERS
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.refusal import Refused

from . import character_files, dry_run, json_files, statblocks, validation
from .encoding import unpacked
from .schema import MonsterEntry
from .statblocks import StatBlocks
from .tabular.rows import StatBlock


def read(rules: AnyRuleset, data: bytes) -> StatBlocks:
    """From a spreadsheet, a JSON list, or the export of a campaign or a character."""
    data = unpacked(data)
    if not json_files.is_json(data):
        return statblocks.read(rules, data)
    parsed, guess = json_files.parse(data)
    if not json_files.is_export(parsed):
        return statblocks.read_json(rules, parsed, guess)
    document = json_files.export_for(rules, parsed)
    monsters = monsters_in(rules, document) if "bestiary" in document else ()
    if "bestiary" in document:
        found = {monster.name: monster.stats for monster in monsters}
    else:
        found = {c.name: rules.stats_of(c) for c in character_files.creatures_in(rules, document)}
    if not found:
        raise Refused("The bestiary in that file is empty, so there is nothing to import.")
    blocks = [StatBlock(name, dry_run.in_order(rules, stats)) for name, stats in found.items()]
    return StatBlocks(blocks, orders={m.name: m.orders for m in monsters if m.orders})


def monsters_in(rules: AnyRuleset, document: json_files.Document) -> tuple[MonsterEntry, ...]:
    monsters = []
    for index, written in enumerate(json_files.listed(document, "bestiary", MOST_MONSTERS)):
        with json_files.reading(f"bestiary.{index}"):
            monsters.append(validation.monster(rules, written))
    with json_files.reading("bestiary"):
        validation.distinct((each.name for each in monsters), "monsters")
    return tuple(monsters)
