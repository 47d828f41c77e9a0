"""Controls: buttons, menus and forms. Each keeps its state in its id, and so outlives a restart."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, TypeVar

import discord

from turnkeeper.ui.reply import Response

Handler = Callable[..., Awaitable[Response]]
HandlerT = TypeVar("HandlerT", bound=Handler)

_PREFIX = "tk"
_OPTIONS, _FIELDS = "options", "fields"
_handlers: dict[str, Handler] = {}


def control(action: str) -> Callable[[HandlerT], HandlerT]:
    """Declare what handles an action. It gets the interaction, then the arguments as strings.

    Old messages keep their buttons for good, so a released action keeps its name and arguments.
    """

    def declare(handler: HandlerT) -> HandlerT:
        if _handlers.setdefault(action, handler) is not handler:
            raise TypeError(f"two controls are called {action}")
        return handler

    return declare


def custom_id(action: str, arguments: Sequence[object]) -> str:
    return ":".join((_PREFIX, action, *map(str, arguments)))


def id_of(interaction: discord.Interaction) -> str:
    """Return the id of what was pressed or submitted."""
    return str(_data(interaction).get("custom_id", ""))


def route(control_id: str) -> tuple[Handler, list[str]] | None:
    """Find a control's handler, and its arguments."""
    match control_id.split(":"):
        case [prefix, action, *arguments] if prefix == _PREFIX and action in _handlers:
            return _handlers[action], arguments
    return None


def stand_in(
    interaction: discord.Interaction, given: dict[str, Any], *, form: bool = False
) -> None:
    """Have a button carry out the command or form that it asked about, with these values."""
    interaction.extras[_FIELDS if form else _OPTIONS] = given


def action_id(interaction: discord.Interaction) -> int:
    """Return the id that an action is saved under. All presses that stand in for one share it."""
    stands_in = _OPTIONS in interaction.extras or _FIELDS in interaction.extras
    return interaction.message.id if stands_in and interaction.message else interaction.id


def chosen(interaction: discord.Interaction) -> str:
    """Return the value picked from a menu."""
    return all_chosen(interaction)[0]


def all_chosen(interaction: discord.Interaction) -> list[str]:
    """Return the values picked from a menu that takes several."""
    return [str(each) for each in _data(interaction)["values"]]


def filled_in(interaction: discord.Interaction) -> dict[str, str]:
    """Return what a form's fields hold, by key, with commas between a menu's picks."""
    if interaction.type is not discord.InteractionType.modal_submit:
        return dict(interaction.extras.get(_FIELDS, {}))
    return {
        field["custom_id"]: field.get("value") or ",".join(field.get("values", ()))
        for field in _fields(_data(interaction)["components"])
    }


def options(interaction: discord.Interaction) -> dict[str, Any]:
    """Return the options that a slash command was given, by name. A control has none."""
    is_command = interaction.type is discord.InteractionType.application_command
    return vars(interaction.namespace) if is_command else interaction.extras.get(_OPTIONS, {})


def has_upload(interaction: discord.Interaction) -> bool:
    return any(isinstance(each, discord.Attachment) for each in options(interaction).values())


def written(interaction: discord.Interaction) -> list[str]:
    """Return every text that was typed into a form or a command."""
    given = filled_in(interaction) or options(interaction)
    return [each for each in given.values() if isinstance(each, str)]


def _fields(components: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for each in components:
        if "custom_id" in each:
            yield each
        else:
            yield from _fields([each["component"]] if "component" in each else each["components"])


def _data(interaction: discord.Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})
