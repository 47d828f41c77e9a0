"""The game's rules as data, in the notations that players write."""

import tomllib
from importlib.resources import files
from typing import Any


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text("utf-8"))


CONDITIONS: dict[str, dict[str, list[str]]] = _load("conditions")
ACTIONS: dict[str, str] = _load("actions")
