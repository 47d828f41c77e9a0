"""What the brackets of a zone say, as in `zone (rough, on entering or starting a turn)`."""

import re
from dataclasses import replace

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from .model import LayZone

MOMENTS = {
    "casting": "casting",
    "entering": "entering",
    "starting": "starting a turn",
    "ending": "ending a turn",
    "stepping": "each step",
    "ramming": "ramming",
    "arriving": "arriving",
    "bursting": "bursting",
    "owner starting": "my turn starting",
    "owner ending": "my turn ending",
}

_DETAIL = re.compile(
    r"(?P<rough>rough|difficult)(?: ground| terrain)?|(?P<solid>solid)|(?P<until_saved>until saved)"
    r"|inside (?P<inside>[a-z]+)|drifts (?P<drifts>[1-9][0-9]{0,2})"
    r"|movable (?P<movable>[1-9][0-9]{0,2})(?: as a (?P<moved_by>(?:bonus|free) action))?"
    r"|(?P<moment>my turn (?:start|end)ing|each step|casting|entering|ramming|arriving|bursting)"
    r"|(?P<turn>(?:start|end)ing)(?: (?:a|its) turn)?(?: there)?|\b(?:on|when|or|and)\b"
)


def read(details: str) -> LayZone:
    if rest := _DETAIL.sub("", details).strip(", "):
        raise Refused(
            f"I don't understand {quote(rest)} in a zone. Write it like: "
            "zone (rough, on casting or entering or starting a turn or ending a turn)."
        )
    found = list(_DETAIL.finditer(details))
    said = {key: text for detail in found for key, text in detail.groupdict().items() if text}
    moments = {detail["moment"] or f"{detail['turn']} a turn" for detail in found}
    zone = LayZone(
        rough="rough" in said,
        acts_on=tuple(name for name, words in MOMENTS.items() if words in moments),
        solid="solid" in said,
        until_saved="until_saved" in said,
        drifts=int(said.get("drifts", 0)),
        movable=int(said.get("movable", 0)),
        moved_by=said.get("moved_by", ""),
    )
    return replace(zone, inside=conditions.name_of(said["inside"])) if "inside" in said else zone


def in_words(zone: LayZone) -> str:
    moments = " or ".join(MOMENTS[moment] for moment in zone.acts_on)
    parts = (
        zone.rough and "rough",
        zone.solid and "solid",
        zone.inside and f"inside {zone.inside}",
        zone.movable and f"movable {zone.movable}{' as a ' * bool(zone.moved_by)}{zone.moved_by}",
        zone.drifts and f"drifts {zone.drifts}",
        moments and f"on {moments}",
        zone.until_saved and "until saved",
    )
    details = ", ".join(part for part in parts if part)
    return f"zone ({details})" if details else "zone"
