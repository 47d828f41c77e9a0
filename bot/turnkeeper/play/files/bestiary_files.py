"""The monsters in a file, whichever kind of file it is."""

from turnkeeper.play.campaign.bestiary import MOST_MONSTERS
from turnkeeper_rules.core.interface.cells import STAT_BLOCK
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.refusal import Refused

from . import character_files, dry_run, json_files, statblocks, validation
from .encoding import decoded, unpacked
from .progress import Progress
from .schema import MonsterEntry
from .statblocks import BadCells, StatBlocks
from .tabular.rows import StatBlock


def read(rules: AnyRuleset, data: bytes, progress: Progress | None = None) -> StatBlocks:
    """From a spreadsheet, stat blocks, a JSON list, or a campaign's or character's export."""
    data = unpacked(data)
    if not json_files.is_json(data):
        return _from_table_or_text(rules, data, progress)
    parsed, guess = json_files.parse(data)
    if not json_files.is_export(parsed):
        return statblocks.read_json(rules, parsed, guess, progress=progress)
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


def _from_table_or_text(rules: AnyRuleset, data: bytes, progress: Progress | None) -> StatBlocks:
    try:
        return statblocks.read(rules, data, progress=progress)
    except BadCells:
        raise
    except Refused as not_a_table:
        try:
            text, guess = decoded(data)
        except Refused:
            raise not_a_table from None
        entries = [
            {"name": block.name, STAT_BLOCK: block.stats, "description": block.description}
            for block in rules.stats.blocks_in(text)
        ]
        if not entries:
            raise
    return statblocks.read_json(rules, entries, guess, progress=progress)


def monsters_in(rules: AnyRuleset, document: json_files.Document) -> tuple[MonsterEntry, ...]:
    monsters = []
    for index, written in enumerate(json_files.listed(document, "bestiary", MOST_MONSTERS)):
        with json_files.reading(f"bestiary.{index}"):
            monsters.append(validation.monster(rules, written))
    with json_files.reading("bestiary"):
        validation.distinct((each.name for each in monsters), "monsters")
    return tuple(monsters)
