"""Adding the commands that only some games have. Those of the same name become one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from inspect import Parameter
from typing import get_args

from discord import Interaction, app_commands

from turnkeeper.cogs.declare import Command, handler_of
from turnkeeper.cogs.games import COGS_BY_GAME
from turnkeeper.ui.autocomplete.suggest import FirstOf, Text
from turnkeeper.ui.flow import reading
from turnkeeper.ui.reply import Response
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.command_options import not_in_this_game, not_this_value
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from .building import OptionSpec, Tree, build, hinted, specs_of, titled


def add(tree: Tree) -> None:
    by_name: dict[str, dict[AnyRuleset, Command]] = defaultdict(dict)
    for rules in RULESETS.values():
        for cog in (kind() for kind in COGS_BY_GAME.get(rules.key, ())):
            for command in cog.app_command.commands if cog.app_command else cog.get_app_commands():
                assert isinstance(command, app_commands.Command)
                by_name[command.qualified_name][rules] = command
    for versions in by_name.values():
        _add_command(tree, versions)


def _add_command(tree: Tree, versions: Mapping[AnyRuleset, Command]) -> None:
    """Add a command, to its group if it has one. That group may be a shared one."""
    games, first = list(versions), next(iter(versions.values()))
    if len(versions) == 1:
        options, handler = specs_of(first), handler_of(first)
    else:
        options, handler = _merged_options(versions), partial(_dispatch, versions)
    command = build(first, titled(first.description, games), options, handler)
    if first.parent is None:
        tree.add_command(command)
        return
    group = tree.get_command(first.parent.name)
    if not isinstance(group, app_commands.Group):
        description = titled(first.parent.description, games)
        group = app_commands.Group(name=first.parent.name, description=description)
        tree.add_command(group)
    group.add_command(command)


def _merged_options(versions: Mapping[AnyRuleset, Command]) -> list[OptionSpec]:
    """Return every option that any version has. The first to have one gives its type and words."""
    by_name: dict[str, dict[AnyRuleset, OptionSpec]] = defaultdict(dict)
    for rules, version in versions.items():
        for option in specs_of(version):
            by_name[option.name][rules] = option
    merged = []
    for by_game in by_name.values():
        first, *_ = alike = list(by_game.values())
        description = first.description
        for rules, each in by_game.items():
            if each.choices != first.choices:
                description = hinted(description, rules, each.description[:-1].lower())
        required = sum(each.parameter.default is Parameter.empty for each in alike) == len(versions)
        parameter = first.parameter.replace(default=Parameter.empty if required else None)
        if len(suggesting := list(_suggesting(alike))) > 1:
            parameter = parameter.replace(annotation=FirstOf(suggesting))
        choices = list(dict.fromkeys(choice for each in alike for choice in each.choices))
        merged.append(replace(first, parameter=parameter, description=description, choices=choices))
    return merged


def _suggesting(alike: Iterable[OptionSpec]) -> Iterator[Text]:
    for annotation in (each.parameter.annotation for each in alike):
        yield from (each for each in (annotation, *get_args(annotation)) if isinstance(each, Text))


async def _dispatch(
    versions: Mapping[AnyRuleset, Command], interaction: Interaction, /, **values: object
) -> Response:
    """Run the version of a command that belongs to this campaign's game."""
    async with reading(interaction) as context:
        context.require_rules(*map(type, versions))
    title, command = context.rules.title, versions[context.rules]
    given = {name: value for name, value in values.items() if value is not None}
    for name in given.keys() - {option.name for option in command.parameters}:
        raise not_in_this_game(title, name)
    for option in command.parameters:
        allowed = [str(each.value) for each in option.choices]
        if option.name not in given and option.required:
            raise Refused(f"In {title}, this needs “{option.display_name}”.")
        if option.name in given and allowed and str(given[option.name]) not in allowed:
            raise not_this_value(title, option.display_name, listing(allowed, "or"))
    return await handler_of(command)(interaction, **given)
