"""Use cases: a character as a file, and characters from one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from turnkeeper.events.campaign import CharacterMade
from turnkeeper.play.campaign import characters, claims
from turnkeeper.play.engine import groups
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import new_id
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.core.interface.forms import FilledForm
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.state import PARTY, AnyCreature, Condition, Fight
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import dry_run, json_files, statblocks, validation
from .encoding import unpacked
from .schema import CharacterExport, entry_type
from .tabular.rows import StatBlock

ImportedCharacter = AnyCreature | StatBlock


@dataclass(frozen=True)
class CharacterFile:
    """The characters in a file: whole from an export, or as stats and gear from a table."""

    ruleset: str
    members: Sequence[ImportedCharacter]
    remarks: Sequence[str] = ()


def write(context: PlayContext, creature: AnyCreature) -> bytes:
    rules = context.rules
    if context.characters[creature.id].encounter_id:
        creature = _out_of_fight(rules, creature)
    _require_no_question(rules, creature)
    shape = CharacterExport[rules.sheet_type, rules.item_type]  # type: ignore[name-defined]
    entry = entry_type(rules).of(rules, _detached(rules, creature))
    return f"{shape(ruleset=rules.key, characters=(entry,)).model_dump_json(indent=2)}\n".encode()


def read(rules: AnyRuleset, data: bytes) -> CharacterFile:
    data = unpacked(data)
    if rules.form_reader:
        rules.form_reader.refuse_stand_in(data)
    if not json_files.is_json(data):
        found = statblocks.read(rules, data, with_gear=True)
        return CharacterFile(rules.key, found.blocks, found.remarks)
    parsed, guess = json_files.parse(data)
    if not json_files.is_export(parsed):
        found = statblocks.read_json(rules, parsed, guess, with_gear=True)
        return CharacterFile(rules.key, found.blocks, found.remarks)
    document = json_files.export_for(rules, parsed)
    if "encounters" in document:
        raise Refused(
            "That file is a whole campaign, for /campaign import. "
            "For one character, use the file from /character export."
        )
    return CharacterFile(rules.key, creatures_in(rules, document))


def creatures_in(rules: AnyRuleset, document: json_files.Document) -> list[AnyCreature]:
    creatures, document = [], json_files.with_new_ids(document, json_files.new_ids(document))
    written = json_files.listed(document, "characters", limits.CHARACTERS_IN_A_CAMPAIGN)
    for index, each in enumerate(written):
        with json_files.reading(f"characters.{index}"):
            creatures.append(_detached(rules, validation.character(rules, each).creature()))
            _require_no_question(rules, creatures[-1])
    with json_files.reading("characters"):
        validation.require(bool(creatures), "there are none.")
        validation.distinct((each.name for each in creatures), "characters")
    return creatures


async def import_characters(context: PlayContext, file: CharacterFile) -> None:
    validation.same_game(context.rules, file.ruleset)
    added, replaced, left_out = [], [], dict[str, None]()
    for imported in file.members:
        name, old = _namesake(context, imported.name)
        imported = replace(imported, name=name)
        if not context.is_gm:
            imported, overrides = _without_overrides(context.rules, imported, old)
            left_out |= dict.fromkeys(overrides)
        if old is None:
            name = await characters.reserve_name(context, imported.name)
            added.append((creature := _add(context, imported, name)).name)
        else:
            replaced.append((creature := _replace(context, old, imported)).name)
        if said := context.rules.take_edition(context.table, context.table.current(creature)):
            context.announce(said)
    for verb, names in (("added", added), ("replaced", replaced)):
        if names:
            context.announce(f"📥 From a file, {verb}: {listing(names, most=40)}.")
    if left_out:
        context.announce(f"Left out, since only a GM can set them: {listing([*left_out])}.")
    for remark in file.remarks:
        context.announce(remark)


async def import_form(context: PlayContext, ruleset: str, form: FilledForm) -> list[str]:
    """Make or update the character of a PDF form. Return lines on what was read, for its sender."""
    validation.same_game(context.rules, ruleset)
    reader, table = context.rules.form_reader, context.table
    assert reader is not None, "this game read the form"
    name, old = _namesake(context, form.name)
    if old:
        _require_replaceable(context, old)
    else:
        name = await characters.reserve_name(context, name)
    creature, recorded = old or characters.make(context, name, reader.blank), len(table.events)
    account = reader.apply(table, creature, form, is_new=old is None)
    del table.events[recorded:]
    if old is None:
        _record_made(context, table.current(creature))
    elif changes := _changes(context.rules, old, table.current(old)):
        context.record(sheets.SheetEdited(table.ref(old), changes))
    done = f"📥 From a file, {'updated' if old else 'added'}: {creature.name}."
    context.announce(done)
    return [done, *account]


def _namesake(context: PlayContext, name: str) -> tuple[str, AnyCreature | None]:
    """Return the name that a file's character takes, and whoever has it already."""
    shown = {fold(creature.name): creature for creature in context.roster if not creature.hidden}
    if groups.is_reserved(context, name) and fold(name) not in shown:
        # An older export may have such a name, and must still open.
        name = f"Character {name}"[: limits.NAME_LENGTH]
    return name, shown.get(fold(name))


def _without_overrides(
    rules: AnyRuleset, imported: ImportedCharacter, old: AnyCreature | None
) -> tuple[ImportedCharacter, list[str]]:
    """Keep the GM's overrides as they are. Also name those that a player's file would change."""
    kept = rules.stats.overrides(rules.stats_of(old) if old else {})
    if isinstance(imported, StatBlock):
        changed = [name for name in kept if imported.stats.get(name, kept[name]) != kept[name]]
        stats = {name: value for name, value in imported.stats.items() if name not in kept}
        return replace(imported, stats=stats), changed
    given = rules.stats.overrides(rules.stats_of(imported))
    if not (changed := [name for name in kept if given[name] != kept[name]]):
        return imported, []
    table = dry_run.table_of(rules, imported)
    rules.set_stats(table, imported, kept)
    return table.current(imported), changed


def _add(context: PlayContext, imported: ImportedCharacter, name: str) -> AnyCreature:
    """Add a character, and show its stats and gear as if they had been typed."""
    rules, table, recorded = context.rules, context.table, len(context.table.events)
    if isinstance(imported, StatBlock):
        creature = characters.make(context, name, imported.stats)
        _outfit(context, creature, imported)
    else:
        creature = table.put(
            replace(imported, id=new_id(), player=context.me.id if context.me else None)
        )
        rules.adopt(table, creature, None)
    del table.events[recorded:]
    _record_made(context, table.current(creature))
    return table.current(creature)


def _record_made(context: PlayContext, creature: AnyCreature) -> None:
    rules = context.rules
    sheet = f"{rules.stats.summary(rules.stats_of(creature))}; gear: {_gear(rules, creature)}"
    context.record(CharacterMade(context.table.ref(creature), sheet))


def _replace(context: PlayContext, old: AnyCreature, imported: ImportedCharacter) -> AnyCreature:
    """Overwrite a character's sheet and gear. It keeps its id, name, player and ties."""
    _require_replaceable(context, old)
    table, recorded = context.table, len(context.table.events)
    if isinstance(imported, StatBlock):
        context.rules.set_stats(
            table, table.set_items(old, () if imported.gear else old.items), imported.stats
        )
        _outfit(context, table.current(old), imported)
    else:
        borne = (*filter(_is_tie, old.conditions), *imported.conditions)[: 2 * limits.CONDITIONS]
        kept = replace(imported, id=old.id, name=old.name, player=old.player, orders=old.orders)
        table.put(replace(kept, conditions=borne))
        context.rules.adopt(table, table.current(old), old)
    del table.events[recorded:]
    if changes := _changes(context.rules, old, table.current(old)):
        context.record(sheets.SheetEdited(table.ref(old), changes))
    return old


def _require_replaceable(context: PlayContext, old: AnyCreature) -> None:
    if not context.controls(old):
        if old in claims.waiting(context):
            raise Refused(f"{old.name} is waiting for you. Use /character claim first.")
        raise Refused(f"The name {old.name} is taken by someone else. Change it in the file.")
    if context.characters[old.id].encounter_id:
        raise Refused(f"{old.name} is in a fight, and cannot be replaced until it is over.")
    _require_no_question(context.rules, old)


def _outfit(context: PlayContext, creature: AnyCreature, block: StatBlock) -> None:
    if block.gear:
        verbs.add(context.table, creature, block.gear, Traits())


def _gear(rules: AnyRuleset, creature: AnyCreature) -> str:
    described = sorted(rules.require_gear().describe(item) for item in creature.items)
    return listing(described, most=limits.ITEMS_CARRIED) or "none"


def _changes(
    rules: AnyRuleset, old: AnyCreature, new: AnyCreature
) -> tuple[tuple[str, str, str], ...]:
    """List each difference in stats, conditions or gear, old and new. Notes are private."""

    def facts(creature: AnyCreature) -> dict[str, str]:
        return {
            **{stat: str(value) for stat, value in rules.stats_of(creature).items()},
            "conditions": listing([*map(str, creature.conditions)], most=limits.ITEMS_CARRIED)
            or "none",
            "gear": _gear(rules, creature),
        }

    before, after = facts(old), facts(new)
    pairs = ((key, before.get(key, "none"), after.get(key, "none")) for key in before | after)
    return tuple(each for each in pairs if each[1] != each[2])


def _detached(rules: AnyRuleset, creature: AnyCreature) -> AnyCreature:
    """Return a copy without its ties to other creatures, which do not come along."""
    borne = tuple(condition for condition in creature.conditions if not _is_tie(condition))
    creature = replace(
        creature, side=PARTY, true_side=None, hidden=False, orders=None, conditions=borne
    )
    table = dry_run.table_of(rules, creature)
    rules.detach(table, creature)
    return table.current(creature)


def _is_tie(condition: Condition) -> bool:
    """Check whether a condition hangs on someone's concentration or turn, or on a place."""
    cause = condition.cause
    return cause is not None and bool(cause.held or cause.until or cause.zone)


def _out_of_fight(rules: AnyRuleset, creature: AnyCreature) -> AnyCreature:
    """Return a copy without what lasts only as long as a fight."""
    _require_no_question(rules, creature)
    table = dry_run.table_of(rules, _detached(rules, creature), fight=Fight(members=(creature.id,)))
    fights.leave(table, table.current(creature))
    return table.current(creature)


def _require_no_question(rules: AnyRuleset, creature: AnyCreature) -> None:
    if pause := rules.inherited_pause(dry_run.table_of(rules, creature)):
        raise Refused(f"{pause.open[0].text} That is answered first.")
