"""Use cases: the options of a campaign, and of one fight."""

from dataclasses import replace
from operator import attrgetter
from typing import Any

from turnkeeper.events.campaign import MonstersOffered
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine import homebrew
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import dry_run
from turnkeeper.play.random_tables import library
from turnkeeper.store.records import Character, Encounter
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.options import (
    DARK,
    FOG,
    HIDE_MONSTERS,
    MONSTERS,
    OFF,
    PLAYERS_LEAD,
    Option,
    Options,
    RandomTableName,
    Value,
    show,
)
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.refusal import Refused


def options_of(rules: AnyRuleset) -> tuple[Option[Any], ...]:
    return (
        *rules.options,
        HIDE_MONSTERS,
        FOG,
        DARK,
        deadlines.DEADLINE,
        deadlines.REMINDER,
        deadlines.ON_DEADLINE,
        PLAYERS_LEAD,
        MONSTERS,
    )


def find(rules: AnyRuleset, typed: str) -> Option[Any]:
    return pick(typed, options_of(rules), f"option of {rules.title}", attrgetter("name"))


async def examples(context: PlayContext, name: str) -> list[str]:
    option = find(context.rules, name)
    tables = await library.names(context) if isinstance(option, RandomTableName) else ()
    return [*option.examples, *tables]


def shown(context: PlayContext, option: Option[Any]) -> str:
    """Return an option's value here, as the caller may see it."""
    value = _setting(context, option)
    return show(value) if context.is_gm else option.show_to_players(value)


async def set_for_campaign(context: PlayContext, name: str, text: str) -> None:
    context.require_gm("change the campaign's options")
    option, campaign = find(context.rules, name), context.campaign
    old, new = campaign.options.get(option.name, option.default), await _read(context, option, text)
    options = {**campaign.options, option.name: new}
    is_new_edition = context.rules.edition(options) != context.rules.edition(campaign.options)
    if is_new_edition and await context.records.read(Encounter):
        raise Refused("The edition cannot change while a fight is open. End the fight first.")
    context.records.update(campaign, options=options)
    _announce(context, option, option.name, old, new)
    if is_new_edition:
        await _move_sheets(context, options)
    if option is deadlines.DEADLINE and new != OFF:
        context.record(MonstersOffered())
    if _setting(context, option) != new:
        context.announce("The fight here keeps its own setting; change that with /encounter set.")


async def set_for_fight(context: PlayContext, name: str, text: str) -> None:
    context.require_gm("change a fight's options")
    option, encounter = find(context.rules, name), context.require_encounter()
    old, new = _setting(context, option), await _read(context, option, text)
    options, edition = context.table.options, context.rules.edition
    if edition({**options, option.name: new}) != edition(options):
        raise Refused("The edition is the whole campaign's. Use /campaign set between fights.")
    context.records.update(encounter, options={**encounter.options, option.name: new})
    _announce(context, option, f"{option.name}, for this fight", old, new)
    if option is deadlines.DEADLINE and new != OFF:
        context.record(MonstersOffered(encounter.id))


async def _move_sheets(context: PlayContext, options: Options) -> None:
    for character in [*(await context.records.read(Character)).values()]:
        creature = character.creature
        table = replace(dry_run.table_of(context.rules, creature), options=options)
        said = context.rules.take_edition(table, creature)
        homebrew.put(context, character, table.current(creature))
        if said and character.on_roster:
            context.announce(said, table.ref(creature), gm_only=creature.is_monster)


def _setting(context: PlayContext, option: Option[Any]) -> Value:
    value: Value = context.table.settings.get(option.name, option.default)
    return value


async def _read(context: PlayContext, option: Option[Any], text: str) -> Value:
    value: Value = option.parse(text)
    if isinstance(option, RandomTableName) and value != OFF:
        return (await library.find(context, text)).name
    return value


def _announce(context: PlayContext, option: Option[Any], what: str, old: Value, new: Value) -> None:
    change = " → ".join(map(option.show_to_players, (old, new)))
    context.announce(f"⚙️ {what}: {change}. {option.explain(new)}")
    if option.show_to_players(new) != show(new):
        context.announce(f"It is {show(new)}.", gm_only=True)
