"""The game's rules as data, in the notations that players write."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text("utf-8"))


def folder(name: str) -> dict[str, Any]:
    """Load the entries of every file in a folder."""
    found = (
        file for file in files(__name__).joinpath(name).iterdir() if file.name.endswith(".toml")
    )
    return {
        key: entry for file in found for key, entry in _load(f"{name}/{file.name[:-5]}").items()
    }


@cache
def notation() -> dict[str, list[dict[str, str]]]:
    """Load the guide to the rarer clauses, by topic."""
    return _load("notation")


CONDITIONS: dict[str, dict[str, list[str]]] = _load("conditions")
ACTIONS: dict[str, str] = _load("actions")
