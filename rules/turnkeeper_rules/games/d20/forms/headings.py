"""The words by which printed sheets head their features."""

import re
from functools import cache
from typing import Any, Literal

from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.compendium.entries import key_of


@cache
def _data() -> dict[str, Any]:
    return content.load("forms")


def is_of(kind: Literal["subclass", "lists", "counted", "whole"], name: str) -> bool:
    return bool(re.fullmatch("|".join(_data()[kind]), name.replace("’", "'"), re.I))


def renamed(name: str) -> str | None:
    """Return how the SRD's name ends, for one that books print otherwise."""
    names: dict[str, str] = _data()["renamed"]
    return next((ours for theirs, ours in names.items() if key_of(theirs) == key_of(name)), None)


def gist(subclass: str) -> list[str]:
    """Return the words that tell a subclass from others: `life` for `Life Domain`."""
    words = re.findall(r"[^\W\d_]+", (renamed(subclass) or subclass).lower())
    return [word for word in words if word not in _data()["fillers"]]
