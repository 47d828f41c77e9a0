"""Open5e's monsters: its data files, and the replies of both versions of its API."""

import json
import re
from contextlib import suppress
from typing import Any

from .shape import Entry, at, bonuses, challenge, fields_of, number, objects, words

_DEFENCES = "resistances_and_immunities"
_BOOKKEEPING = re.compile(
    r"slug|key|page_no|img_main|illustration|v2_converted_path|document.*|crossreferences|route"
    r"|spell_list|creaturesets|modifiers|category|created_at|\w+_(?:all|range|json)"
)
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")


def recognises(entry: Entry) -> bool:
    marks = ("slug", "document__slug", _DEFENCES, "saving_throws_all")
    return any(key in marks or key.endswith("_json") for key in entry) or (
        "model" in entry and isinstance(entry.get("fields"), dict)
    )


def mapped(entry: Entry) -> Entry:
    given = dict(fields_of(entry.get("fields")) or entry)
    for key in [key for key in given if key.endswith("_json")]:
        if not given.get(plain := key.removesuffix("_json")):
            given[plain] = _parsed(given[key])
    if _DEFENCES in given or "saving_throws_all" in given:
        given = _from_second_version(given)
    if "challenge_rating" in given:
        given.pop("cr", None)
    if "perception" in fields_of(given.get("skills")):
        given.pop("perception", None)
    return {key: value for key, value in given.items() if not _BOOKKEEPING.fullmatch(key)}


def _parsed(value: Any) -> Any:
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)
    return value


def _from_second_version(given: dict[str, Any]) -> dict[str, Any]:
    defences = fields_of(given.pop(_DEFENCES, None))
    # Only the text for display has qualifiers such as “from nonmagical attacks”.
    for kind in (key for key in defences if not key.endswith("_display")):
        given[kind] = defences.get(f"{kind}_display") or words(defences[kind])
    senses = [f"{s} {number(feet)} ft." for s in _SENSES if (feet := given.get(f"{s}_range"))]
    if passive := given.pop("passive_perception", None):
        senses.append(f"passive Perception {words(passive)}")
    rating = given.pop("challenge_rating_decimal", None), given.pop("challenge_rating_text", None)
    actions = sorted(
        objects(given.get("actions")), key=lambda a: number(a.get("order_in_statblock"))
    )
    speeds = fields_of(given.get("speed")).items()
    return {
        "skills": bonuses(given.pop("skill_bonuses", None)),
        "xp": given.pop("experience_points", None),
        **given,
        "saving_throws": bonuses(given.get("saving_throws")),
        "senses": senses,
        "speed": {kind: feet for kind, feet in speeds if feet and kind != "unit"},
        "languages": at(given, "languages.as_string"),
        "challenge_rating": challenge(given.get("challenge_rating", rating[1] or rating[0])),
        "actions": [{**action, "usage": _usage(action)} for action in actions],
    }


def _usage(action: Entry) -> Entry | None:
    kind, count = words(at(action, "usage_limits.type")), at(action, "usage_limits.param")
    if "REST" in kind:
        return {"rest_types": "short"}
    return {"min_value" if "RECHARGE" in kind else "times": count} if count else None
