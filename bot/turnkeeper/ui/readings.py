"""Asking which of several readings was meant, with a button for each.

The command or form is stored with each reading, so that a press can carry it out after a restart.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from discord import ButtonStyle, Interaction, app_commands
from discord.ext import commands
from pydantic import TypeAdapter

from turnkeeper.play.rolls import button_rolls
from turnkeeper.ui.transport import controls
from turnkeeper.ui.transport.services import services_of
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.markup import Markup, lines, md
from turnkeeper_rules.refusal import Fixable, Refused, Unclear

from .reply import Button, Reply

_LABEL_LENGTH = 60
_IN_A_ROW = 5
_REQUEST = "request"


@dataclass(frozen=True)
class Request:
    """A command by its name, or a form by its id, with the values that it was given."""

    target: str
    values: dict[str, str | bool | int]
    is_form: bool

    @classmethod
    def of(cls, interaction: Interaction) -> Self | None:
        """Return what an interaction asks for, unless that names a person, a channel or a file."""
        if isinstance(standing_in := interaction.extras.get(_REQUEST), cls):
            return standing_in
        if fields := controls.filled_in(interaction):
            return cls(controls.id_of(interaction), dict(fields), is_form=True)
        given, command = controls.options(interaction), interaction.command
        if command and all(isinstance(each, str | int) for each in given.values()):
            return cls(command.qualified_name, dict(given), is_form=False)
        return None

    def reworded(self, typed: str, reading: str) -> "Request | None":
        """Put a reading in place of the typed text, in the value that is most nearly just that."""
        texts = {key: each for key, each in self.values.items() if isinstance(each, str)}
        holding = [key for key, text in texts.items() if typed and typed in text]
        if not holding:
            return None
        key = min(holding, key=lambda each: len(texts[each]))
        # In `hand axe, axe`, it is the whole entry that is unclear.
        entry = re.search(rf"(?:^|[,;\n])\s*({re.escape(typed)})\s*(?:[,;\n]|$)", texts[key])
        at = entry.start(1) if entry else texts[key].rindex(typed)
        text = texts[key][:at] + reading + texts[key][at + len(typed) :]
        return Request(self.target, {**self.values, key: text}, self.is_form)


_STORED = TypeAdapter(Request)


async def ask(interaction: Interaction, error: Unclear) -> Reply | None:
    """Return the question about an unclear text, or None if no button could answer it."""
    request, readings = Request.of(interaction), error.readings[:_IN_A_ROW]
    reworded = [request.reworded(error.typed, each) for each in readings] if request else []
    if not any(reworded):
        return None
    names = await _keep(interaction, filter(None, reworded))
    return question(error, "reading", [(name,) for name in names])


async def offer(interaction: Interaction, error: Fixable) -> Reply | None:
    """Return a refusal with a button for each way to send the command again so that it works."""
    if (request := Request.of(interaction)) is None or request.is_form:
        return None
    known = {each.display_name for each in command_called(interaction, request.target).parameters}
    fixes = {label: more for label, more in error.fixes.items() if more.keys() <= known}
    if not fixes:
        return None
    fixed = (replace(request, values=request.values | more) for more in fixes.values())
    row = [
        Button(label, "reading", (name,), ButtonStyle.primary)
        for label, name in zip(fixes, await _keep(interaction, fixed), strict=True)
    ]
    return Reply(str(error), rows=[row], private=True)


def command_called(interaction: Interaction, name: str) -> app_commands.Command[Any, ..., Any]:
    for command in cast(commands.Bot, interaction.client).tree.walk_commands():
        if isinstance(command, app_commands.Command) and command.qualified_name == name:
            return command
    raise Refused("This button is from another version of the bot.")


async def take_up(interaction: Interaction, name: str) -> Request:
    """Find the request of a reading that was pressed, and have the press stand in for it."""
    stored = await button_rolls.find(services_of(interaction).pipeline, name)
    interaction.extras[_REQUEST] = request = _STORED.validate_json(stored)
    controls.stand_in(interaction, request.values, form=request.is_form)
    return request


def question(error: Unclear, action: str, arguments: Sequence[tuple[object, ...]]) -> Reply:
    """Show a refusal with a button for each reading. Those too long for a label are numbered."""
    texts = error.readings[: len(arguments)]
    labels = [shorten(text, _LABEL_LENGTH) for text in texts]
    spelt_out: list[Markup] = []
    if labels != list(texts):
        labels = [f"Reading {number}" for number in range(1, len(texts) + 1)]
        spelt_out = [md("**{}:** {}", *each) for each in zip(labels, _excerpts(texts), strict=True)]
    row = [
        Button(label, action, each, ButtonStyle.primary)
        for label, each in zip(labels, arguments, strict=True)
    ]
    return Reply(lines((str(error), *spelt_out)), rows=[row], private=True)


async def _keep(interaction: Interaction, requests: Iterable[Request]) -> list[str]:
    """Store requests for `take_up`, and return their names."""
    stored = [_STORED.dump_json(each).decode() for each in requests]
    return await button_rolls.keep(services_of(interaction).pipeline, interaction.user.id, stored)


def _excerpts(texts: Sequence[str]) -> list[str]:
    """Shorten long texts, each from just before the place where they differ."""
    alike = next((at for at, each in enumerate(zip(*texts, strict=False)) if len(set(each)) > 1), 0)
    start = max(0, alike - _LABEL_LENGTH)
    return [shorten(f"…{text[start:]}" if start else text, 4 * _LABEL_LENGTH) for text in texts]
