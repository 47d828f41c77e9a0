"""Taking a command apart into options and a handler, and building one from those."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from inspect import Parameter
from typing import Any

from discord import Interaction, app_commands

from turnkeeper.cogs.declare import HANDLER, Command, set_parameters
from turnkeeper.ui.transport.controls import Handler
from turnkeeper.ui.transport.respond import respond
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.ruleset import AnyRuleset

Tree = app_commands.CommandTree[Any]

DESCRIPTION_LENGTH = 100
FOR_GMS = "GM: "
_FOR_LEADERS = "GM or party: "
"""Starts the description of a command that players can propose, with `players_lead`."""


@dataclass(frozen=True)
class OptionSpec:
    name: str
    """As Discord shows it, which may differ from the parameter's name."""
    parameter: Parameter
    description: str
    choices: Sequence[app_commands.Choice[Any]]


def specs_of(command: Command) -> list[OptionSpec]:
    declared = inspect.signature(command.callback).parameters
    return [
        OptionSpec(each.display_name, declared[each.name], each.description, each.choices)
        for each in command.parameters
    ]


def build(
    like: Command, description: str, options: Sequence[OptionSpec], handler: Handler
) -> Command:
    """Make a command with another's name, that can be used in the same places."""

    async def callback(interaction: Interaction, **values: object) -> None:
        await respond(interaction, partial(handler, interaction, **values))

    parameters = [each.parameter.replace(kind=Parameter.KEYWORD_ONLY) for each in options]
    set_parameters(callback, [Parameter("interaction", Parameter.POSITIONAL_ONLY), *parameters])
    for each in options:
        key = each.parameter.name
        app_commands.describe(**{key: each.description})(callback)
        if each.name != key:
            app_commands.rename(**{key: each.name})(callback)
        if each.choices:
            app_commands.choices(**{key: list(each.choices)})(callback)
    return app_commands.Command(
        name=like.name,
        description=description,
        callback=callback,
        extras={HANDLER: handler},
        allowed_contexts=like.allowed_contexts,
        allowed_installs=like.allowed_installs,
    )


def titled(description: str, games: Sequence[AnyRuleset]) -> str:
    """Start a description with the games that it is for, unless that is all of them or too long."""
    prefix = next(filter(description.startswith, (FOR_GMS, _FOR_LEADERS)), "")
    who, rest = prefix.replace(":", ","), description.removeprefix(prefix)
    text = f"{who}{', '.join(each.title for each in games)}: {rest[0].lower()}{rest[1:]}"
    return text if len(games) < len(RULESETS) and len(text) <= DESCRIPTION_LENGTH else description


def hinted(description: str, rules: AnyRuleset, hint: str) -> str:
    """End a description with a few words on one game, unless Discord would find it too long."""
    text = f"{description.removesuffix('.')}; in {rules.title}, {hint}."
    return text if len(text) <= DESCRIPTION_LENGTH else description
