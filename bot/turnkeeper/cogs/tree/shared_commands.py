"""Adding each game's options and words to the commands that all games share."""

import inspect
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from inspect import Parameter
from typing import Any, get_args

from discord import app_commands

from turnkeeper.cogs.declare import Command, handler_of
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.command_options import CommandOption, SharedOption
from turnkeeper_rules.core.interface.ruleset import AnyRuleset

from .building import (
    FOR_GMS,
    OptionSpec,
    Tree,
    build,
    hinted,
    specs_of,
    titled,
)

_TAKES_THE_OPTIONS_OF = {"odds check": "check", "ask": "check"}


def extend(tree: Tree) -> None:
    shared = [each for each in tree.walk_commands() if isinstance(each, app_commands.Command)]
    _check_declarations(shared)
    for command in shared:
        name, declared = command.qualified_name, specs_of(command)
        options = [_reworded(name, each) for each in declared]
        # A game's own go before `as`, `say` and `done`, which come last in every command.
        at = next((index for index, each in enumerate(options) if each.name == "as"), len(options))
        options[at:at] = _added(_TAKES_THE_OPTIONS_OF.get(name, name))
        if options != declared:
            extended = build(command, command.description, options, handler_of(command))
            (command.parent or tree).add_command(extended, override=True)


def _check_declarations(shared: Iterable[Command]) -> None:
    extensible = {
        each.qualified_name
        for each in shared
        if "extras" in inspect.signature(handler_of(each)).parameters
    }
    for rules in RULESETS.values():
        if others := rules.command_options.keys() - extensible:
            raise TypeError(f"{rules.key} adds options to {others}, which take no **extras")


def _added(command: str) -> list[OptionSpec]:
    """Return the options that games add to a command. Those of the same name become one."""
    by_name: dict[str, dict[AnyRuleset, CommandOption[Any]]] = defaultdict(dict)
    for rules in RULESETS.values():
        for option in rules.command_options.get(command, ()):
            by_name[option.name][rules] = option
    return [_spec(versions) for versions in by_name.values()]


def _spec(versions: Mapping[AnyRuleset, CommandOption[Any]]) -> OptionSpec:
    """Make an option that takes whatever any game's version does. Each game checks its own."""
    first, *_ = alike = list(versions.values())
    if any(each.type is not first.type for each in alike):
        raise TypeError(f"games disagree on the type of the option {first.name}")
    annotation: Any = first.type
    if all(each.bounds for each in alike):
        ends = [end for each in alike for end in each.bounds or ()]
        bounded: Any = app_commands.Range
        annotation = bounded[first.type, min(ends), max(ends)]
    values = [value for each in alike for value in each.choices]
    listed = dict.fromkeys(values) if all(each.choices for each in alike) else {}
    description = FOR_GMS + first.description if first.gm_only else first.description
    return OptionSpec(
        first.name,
        Parameter(first.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation),
        titled(description, list(versions)),
        [app_commands.Choice(name=each, value=each) for each in listed],
    )


def _reworded(command: str, option: OptionSpec) -> OptionSpec:
    """Fill in what a shared option says about games."""
    games, description = RULESETS.values(), option.description
    if option.name == "ruleset":
        choices = [app_commands.Choice(name=each.title, value=each.key) for each in games]
        return replace(option, choices=choices)
    if option.name in get_args(SharedOption):
        having = [each for each in games if option.name in each.shared_options]
        description = titled(description, having)
    for rules in games:
        if hint := rules.hints.get((command, option.name)):
            description = hinted(description, rules, hint)
    return replace(option, description=description)
