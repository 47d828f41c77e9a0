"""Autocomplete for dice and macros, which needs no campaign."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from discord import Interaction
from discord.app_commands import Choice, Transform

from turnkeeper.play.rolls import macros
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.ui.transport.fitting import length
from turnkeeper.ui.transport.payload import CHOICE_LENGTH, CHOICES
from turnkeeper.ui.transport.services import services_of

from .suggest import Text, choices

_LAST_WORD = re.compile(r"[^\W\d]\w*$")


def suggestions(typed: str, names: Sequence[str], recent: Sequence[str]) -> list[Choice[Any]]:
    """What was typed comes first, because a phone's Send key takes the first suggestion.

    Each is named as its value too, since a phone may submit the name.
    """
    typed = typed.strip()
    if length(typed) > CHOICE_LENGTH:
        return []
    word = _LAST_WORD.search(typed)
    endings = [name for name in names if word and name.startswith(word[0].lower())]
    completed = [typed[: word.start()] + name for name in endings if word]
    matching = [each.value for each in choices(typed, [*recent[:10], *names, *recent])]
    offered = dict.fromkeys([typed, *completed, *matching])
    return [Choice(name=e, value=e) for e in offered if 0 < length(e) <= CHOICE_LENGTH][:CHOICES]


class _Dice(Text):
    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[Any]]:
        with suppress(Unavailable):
            saved, recent = await macros.saved_and_recent(
                services_of(interaction).pipeline, interaction.user.id
            )
            return suggestions(str(value), list(saved), recent)
        return []


class _MacroNames(Text):
    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[Any]]:
        with suppress(Unavailable):
            saved = await macros.saved(services_of(interaction).pipeline, interaction.user.id)
            return choices(str(value), saved)
        return []


DiceText = Transform[str, _Dice]
MacroName = Transform[str, _MacroNames]
