"""Check that imported creatures, fights and options are ones that play could have produced."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from turnkeeper.play.campaign import campaign_options
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.options import Options, show
from turnkeeper_rules.core.model.state import Fight, Item
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import dry_run, json_files
from .campaigns import entries
from .schema import AnyEntry, EncounterEntry, MonsterEntry, entry_type

_LARGEST_NUMBER = 10**12
_LONGEST_TEXT = 6000
"""The most that Discord lets anyone type in an option, and so that an export can hold."""
_MOST_ACTIONS = 100


def character(rules: AnyRuleset, written: object) -> AnyEntry:
    shape = entry_type(rules)
    require(isinstance(written, dict), "there should be a character.")
    assert isinstance(written, dict)
    require_bounded(written)
    figures = {key: value for key, value in written.items() if key not in shape.model_fields}
    entry = json_files.validated(shape, {k: v for k, v in written.items() if k not in figures})
    creature = entry.creature()
    for each in (entry.name, entry.side, *entry.conditions):
        name(each)
    _conditions(rules, entry)
    items(rules, entry.items)
    if rest := entry.waiting_attacks:
        asked = rules.inherited_pause(dry_run.table_of(rules, creature))
        require(asked is not None, "attacks are waiting, but there is no question to answer.")
        require(rest.by == "orders" or rest.made < rest.times, "“made” must be below “times”.")
    dry_run.check_stats(rules, entry.name, rules.stats_of(creature))
    entry = entry.model_copy(update={"sheet": rules.derived_anew(creature)})
    derived = entry.creature()
    dry_run.try_views(dry_run.table_of(rules, derived), derived)
    dry_run.try_attacks(rules, derived)
    _agree(figures, rules.figures(creature), f"{entry.name}'s “sheet” and “items”")
    return entry


def monster(rules: AnyRuleset, written: object) -> MonsterEntry:
    entry = json_files.validated(MonsterEntry, written)
    name(entry.name)
    dry_run.check_stats(rules, entry.name, entry.stats)
    return entry


def encounter(table: AnyTable, entry: EncounterEntry) -> None:
    """Check an imported fight. `table` must already hold the fight and its members."""
    fight = entry.fight
    name(entry.name)
    distinct((each.name for each in table.fighters), "creatures in this fight")
    named = {*fight.readied, *fight.delayed, *fight.moves, *filter(None, fight.moves.values())}
    require(named <= set(fight.members), "“readied”, “delayed” or “moves” names a stranger.")
    require(all(id != after for id, after in fight.moves.items()), "someone moves after itself.")
    if fight.round:
        _order(table, fight)
    else:
        require(not (fight.order or fight.current or fight.spent or named), "round 0 has no turns.")
    for creature in table.fighters:
        dry_run.try_views(table, creature)
    summary = {
        "round": fight.round,
        "order": entries.order(table),
        "to_act": entries.to_act(table),
    }
    _agree({key: getattr(entry, key) for key in summary}, summary, "“fight”")


def options(rules: AnyRuleset, written: Options) -> Options:
    known = {each.name: each for each in campaign_options.options_of(rules)}
    for key in written:
        require(key in known, f"{rules.title} has no option {quote(key)}.")
    return {key: known[key].parse(show(value)) for key, value in written.items()}


def items(rules: AnyRuleset, written: Iterable[Item]) -> None:
    for item in written:
        gear = rules.require_gear()
        name(item.name)
        name(item.place)
        require(item.kind in gear.kinds, f"there is no kind of item {quote(item.kind)}.")
        require(not (item.equipped and item.stored), f"{item.name} is both equipped and stored.")
        gear.describe(item)


def name(text: str) -> None:
    clean(text)
    hidden = {each for each in text if unicodedata.category(each) in ("Cc", "Cf", "Zl", "Zp")}
    require(hidden <= set(clean(text)), f"{quote(text)} has a line break or a control character.")


def distinct(names: Iterable[str], what: str) -> None:
    for repeated, count in Counter(map(fold, names)).most_common(1):
        require(count == 1, f"two {what} are called {quote(repeated)}.")


def require_bounded(value: object) -> None:
    """Refuse huge lists, texts and numbers at any depth, where the rules' types set no limit."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        require(len(value) <= 10 * limits.ITEMS_IN_A_PILE, "a list is far too long.")
        for each in value:
            require_bounded(each)
    elif isinstance(value, str):
        require(len(value) <= _LONGEST_TEXT, "a text is far too long.")
    elif isinstance(value, int):
        require(abs(value) <= _LARGEST_NUMBER, "a number is far too large.")


def same_game(rules: AnyRuleset, read_for: str) -> None:
    """Check that the campaign's game did not change while the file was being read."""
    changed = "The campaign here changed while that file was being read. Send it again."
    require(rules.key == read_for, changed)


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise Refused(fault)


def _conditions(rules: AnyRuleset, entry: AnyEntry) -> None:
    borne = set(entry.conditions)
    by_hand = borne - {*rules.conditions, conditions.SURRENDERED, *rules.fight_conditions}
    require(len(borne) == len(entry.conditions), "a condition is given twice.")
    require(len(by_hand) <= limits.CONDITIONS, f"there can be {limits.CONDITIONS} conditions.")
    require(entry.rounds_left.keys() <= borne, "“rounds_left” names a condition that is not there.")
    require(entry.effects.keys() <= borne, "“effects” names a condition that is not there.")
    given = {condition.name for condition in entry.given}
    require(given <= borne, "“given” names a condition that is not there.")
    require(not given & {*entry.rounds_left, *entry.effects}, "a condition is described twice.")
    for cause in filter(None, (condition.cause for condition in entry.given)):
        require(not cause.save or cause.save[0] in rules.abilities, "a “save” names no ability.")
    for effect in filter(None, (*entry.effects.values(), *(c.effect for c in entry.given))):
        for modifier in effect.modifiers:
            effect_text.check_modifier(rules, modifier)
        for amount in (*effect.damage, *effect.healing):
            effect_text.check_amount(rules, amount)


def _order(table: AnyTable, fight: Fight) -> None:
    keys = [slot.key for slot in fight.order]
    seats = sorted((id, slot.key) for slot in fight.order for id in slot.members)
    due = sorted(fight.members)
    require(len(set(keys)) == len(keys), "two places in the order have the same key.")
    require([id for id, _ in seats] == due, "each member needs its own place in the order, once.")
    require(set(fight.current) <= set(keys), "“current” names a place that is not in the order.")
    in_turn = {id for id, key in seats if key in fight.current}
    require(fight.spent.keys() <= in_turn, "“spent” names someone whose turn it is not.")
    require(all(abs(n) <= _MOST_ACTIONS for n in fight.spent.values()), "“spent” is out of range.")


def _agree(written: Mapping[str, object], true: Mapping[str, object], source: str) -> None:
    """Check summary fields against their source, so that an edit to one is not silently lost."""
    for key, value in written.items():
        require(key in true, f"this version of the bot has no field {quote(key)}.")
        require(
            value == true[key],
            f"“{key}” is {quote(str(value))}, but it follows from {source}, where it comes to "
            f"{quote(str(true[key]))}. Make the two agree.",
        )
