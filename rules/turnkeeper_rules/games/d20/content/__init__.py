"""The game's rules as data, in the notations that players write.

A later edition has a folder of its own, with only what differs. The first edition's name is "".
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _load(path: str) -> dict[str, Any]:
    """Load a file, or the entries of every file in a folder. An edition need have neither."""
    file, within = files(__name__).joinpath(f"{path}.toml"), files(__name__).joinpath(path)
    if file.is_file():
        return tomllib.loads(file.read_text("utf-8"))
    names = (found.name for found in within.iterdir()) if within.is_dir() else ()
    loaded = (_load(f"{path}/{name[:-5]}") for name in names if name.endswith(".toml"))
    return {key: entry for entries in loaded for key, entry in entries.items()}


@cache
def load(name: str, edition: str = "") -> dict[str, Any]:
    """Return the entries of a file or a folder, as an edition has them."""
    older, changes = _load(name), dict(_load(f"{edition}/{name}")) if edition else {}
    gone = {*changes.pop("gone", ())}
    for title, change in changes.items():
        if isinstance(change, dict):
            was = change.get("was", title)
            base, change = older.get(was, {}), change | {"was": False}
            entry = _merged(base, change) if name == "classes" else base | change
            if was not in changes:
                gone.add(was)
                entry["also_called"] = [was, *(entry.get("also_called") or ())]
            changes[title] = {key: value for key, value in entry.items() if value is not False}
    return {title: entry for title, entry in older.items() if title not in gone} | changes


def rule(name: str, edition: str) -> Any:
    """Return a value of `rules.toml`, as an edition has it."""
    return load("rules", edition)[name]


def _merged(older: Any, change: Any) -> Any:
    """Lay tables over tables at every depth. A class is too large to be restated by its keys."""
    if not (isinstance(older, dict) and isinstance(change, dict)):
        return change
    both = older | {key: _merged(older.get(key), value) for key, value in change.items()}
    return {key: value for key, value in both.items() if value is not False}


def notation() -> dict[str, list[dict[str, str]]]:
    """Load the guide to the rarer clauses, by topic."""
    return _load("notation")


CONDITIONS: dict[str, dict[str, list[str]]] = _load("conditions")
ACTIONS: dict[str, str] = _load("actions")
