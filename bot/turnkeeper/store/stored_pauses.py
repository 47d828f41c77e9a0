"""The stored shape of a pause, which holds a game's own sheets and any deed of that game."""

from functools import cache, reduce
from operator import or_
from typing import Annotated, Any

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from turnkeeper_rules.core.combat import deeds
from turnkeeper_rules.core.combat.choices import deeds_in
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.pauses import AnyPause, Pause


def shape(rules: AnyRuleset) -> Any:
    kinds = reduce(or_, (*deeds_in(deeds), *rules.deeds))
    by_kind = Annotated[kinds, Field(discriminator="kind")]  # type: ignore[valid-type]
    return Pause[rules.sheet_type, rules.item_type, by_kind]  # type: ignore[name-defined]


def write(rules: AnyRuleset, pause: AnyPause | None) -> Any:
    return pause and _adapter(rules).dump_python(pause, mode="json", by_alias=True)


def read(rules: AnyRuleset, written: object) -> AnyPause | None:
    """Read a pause from an export: convert no types, and refuse unknown fields."""
    if written is None:
        return None
    return _adapter(rules).validate_json(to_json(written), strict=True, extra="forbid")


@cache
def _adapter(rules: AnyRuleset) -> TypeAdapter[AnyPause]:
    return TypeAdapter(shape(rules))
