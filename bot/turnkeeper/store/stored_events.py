"""Events to JSON and back, each under the name of its kind."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from turnkeeper.events import asks, campaign, proposals, rolls, speech
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.model.events import Event, events_in
from turnkeeper_rules.core.shared_events import SHARED_EVENTS


def event_kinds() -> dict[str, type[Event]]:
    """Return every kind of event that can be stored, by name."""
    of_games = (each for rules in RULESETS.values() for each in rules.events)
    kinds: dict[str, type[Event]] = {}
    for each in (*events_in(asks, campaign, proposals, rolls, speech), *SHARED_EVENTS, *of_games):
        if kinds.setdefault(each.kind, each) is not each:
            raise TypeError(f"two events are called {each.kind}")
    return kinds


def write_events(events: Iterable[Event]) -> list[dict[str, Any]]:
    return [{"kind": each.kind, "data": _write(each)} for each in events]


def read_events(
    stored: Iterable[Mapping[str, Any]], *, extra: Literal["ignore", "forbid"] = "ignore"
) -> tuple[Event, ...]:
    """Read events back. `extra` says what to do with a field that this version does not know."""
    return tuple(_read(each["kind"], each["data"], extra) for each in stored)


def _write(event: Event) -> Any:
    adapter = _event_adapter(event.kind)
    if not isinstance(event, asks.AskRolled):
        return adapter.dump_python(event, mode="json", by_alias=True)
    # The events inside it may be any game's, so each needs its kind too.
    outer = adapter.dump_python(replace(event, events=()), mode="json", by_alias=True)
    return outer | {"events": write_events(event.events)}


def _read(kind: str, data: Mapping[str, Any], extra: Literal["ignore", "forbid"]) -> Event:
    if kind == asks.AskRolled.kind:
        data = {**data, "events": read_events(data["events"], extra=extra)}
    return _event_adapter(kind).validate_python(data, extra=extra)


@cache
def _event_adapter(kind: str) -> TypeAdapter[Event]:
    return TypeAdapter(event_kinds()[kind])
