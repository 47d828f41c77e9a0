"""Taking values out of JSON in which any field may be missing, or of another type."""

import re
from collections.abc import Mapping
from typing import Any

from turnkeeper_rules.core.parsing.names import fold

Entry = Mapping[str, Any]

LINKS = ("index", "url", "image")
_DEEPEST = 4


def at(value: Any, path: str) -> Any:
    """Follow a path such as `hp.max`. Return None if it leads nowhere."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def fields_of(value: Any) -> Entry:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def objects(value: Any) -> list[Entry]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def number(value: Any) -> int:
    """Return a whole number, or 0 for anything else."""
    found = re.fullmatch(r"([-+]?[0-9]{1,9})(?:\.0)?", words(value).replace(" ", ""))
    return int(found[1]) if found else 0


def signed(value: Any) -> str:
    return re.sub(r"^(?=[0-9])", "+", words(value))


def bonuses(by_name: Any) -> str:
    """Write `{"stealth": 4}` as `stealth +4`."""
    given = fields_of(by_name).items()
    return ", ".join(f"{fold(k)} {signed(v)}" for k, v in given if isinstance(v, int | str))


def challenge(rating: Any) -> str:
    text = words(rating).removesuffix(".0")
    return {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}.get(text, text)


def words(value: Any, depth: int = 0) -> str:
    """Write any value as words. An object with a name and a URL or key links to the thing named."""
    if value is None or depth > _DEEPEST:
        return ""
    if isinstance(value, list):
        return ", ".join(filter(None, (words(item, depth + 1) for item in value)))
    if isinstance(value, dict):
        if "name" in value and ("url" in value or value.keys() <= {"name", "key", *LINKS}):
            return words(value["name"], depth + 1)
        return ", ".join(f"{fold(key)} {words(item, depth + 1)}" for key, item in value.items())
    return str(value)
