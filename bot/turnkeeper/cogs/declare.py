"""Declaring a slash command."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

from discord import Interaction, app_commands

from turnkeeper.ui.transport.controls import Handler
from turnkeeper.ui.transport.respond import respond

Command = app_commands.Command[Any, ..., None]

HANDLER = "handler"


def command(name: str | None = None) -> Callable[[Handler], Command]:
    """Declare a cog's method as a slash command, whose return value is sent by `respond`.

    Its parameters are the command's options, and its docstring describes them. With `**extras`,
    it is also given the options that games declare for it in `Ruleset.command_options`.
    """

    def declare(handler: Handler) -> Command:
        @wraps(handler)
        async def callback(cog: Any, interaction: Interaction, **options: object) -> None:
            await respond(interaction, partial(handler, cog, interaction, **options))

        named = inspect.signature(handler).parameters.values()
        set_parameters(callback, [each for each in named if each.kind is not each.VAR_KEYWORD])
        return app_commands.command(name=name or handler.__name__, extras={HANDLER: handler})(
            callback
        )

    return declare


def handler_of(command: Command) -> Handler:
    """Return what a command runs inside `respond`."""
    handler: Handler = command.extras[HANDLER]
    return partial(handler, command.binding) if command.binding else handler


def set_parameters(
    callback: Callable[..., object], parameters: Sequence[inspect.Parameter]
) -> None:
    """Set the parameters that discord.py will find on a callback, and so the command's options."""
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
