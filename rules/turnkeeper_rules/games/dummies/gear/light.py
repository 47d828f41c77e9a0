"""Light: torches, candles and lanterns, which burn down as game time passes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear import pile
from turnkeeper_rules.core.gear.item_requests import ItemRequest, head, name_of_one
from turnkeeper_rules.core.gear.stacks import carried, gather, split, stack
from turnkeeper_rules.core.limits import LABEL_LENGTH
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import one_of, singular
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.games.dummies.company import is_of_the_party
from turnkeeper_rules.games.dummies.expedition.events import LightLeft, LightSource, Lit, WentOut
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.refusal import Refused, Unclear

from . import natural
from .item_names import OIL
from .items import LONGEST_BURN, DummiesItem

TORCH_MINUTES = 60
"""A candle lasts as long."""
OIL_MINUTES = 4 * 60

_MOST_SOURCES = 5
_LIT = "lit "
_TORCH = re.compile(r"(?:.* )?(?:torch(?:es)?|candles?)")
_LANTERN = re.compile(r"(?:.* )?(?:lantern|lamp)s?")


def kindle(
    table: DummiesTable, creature: DummiesCreature, item: DummiesItem, request: ItemRequest
) -> bool:
    """Light a torch or a candle, or a lantern with oil. Return False if the item gives no light."""
    creature, count = table.current(creature), request.count or (None if request.every else 1)
    if _is_spare(item):
        _light_torches(table, creature, item, count)
        return True
    if _is_torch(item) and not fold(request.name).startswith(_LIT):
        raise Refused(f"{creature.name} has no other to light. To put it out, use “{item.name}”.")
    items = carried(creature.items)
    lantern = item if _is_lantern(item) else next(filter(_is_lantern, items), None)
    oil = item if _is_oil(item) else next(filter(_is_oil, items), None)
    if lantern is None and item is oil and request.count is None and not request.every:
        raise Unclear(
            f"{creature.name} has no lantern to burn {item.name} in. "
            "To pour it out or throw it, say how much.",
            [f"1 {request.name}"],
            request.typed,
        )
    if lantern is None or item not in (lantern, oil):
        return False
    if oil is None:
        raise Refused(f"{creature.name} has no oil for {lantern.name}. To be rid of it, drop it.")
    _fill(table, creature, lantern, oil, count)
    return True


def is_lit(typed: str, item: DummiesItem) -> bool:
    """Check whether `torch` could mean this `lit torch`."""
    return singular(item.name) == singular(_LIT + typed)


def next_source(table: DummiesTable, creature: DummiesCreature) -> LightSource | None:
    """Return what a creature would light next: oil if it has a lantern, or a torch or candle."""
    items = carried(creature.items)
    oil = filter(_is_oil, items) if any(map(_is_lantern, items)) else ()
    item = next(iter((*oil, *filter(_is_spare, items))), None)
    is_able = not (turns.is_out(table, creature) or creature.sheet.dragging)
    if item and is_able and _kindler(table, creature):
        return LightSource(creature.id, creature.name, name_of_one(item.name))
    return None


def burning(group: Iterable[DummiesCreature]) -> int:
    """Return the minutes until the last light that a group carries goes out."""
    return max((item.burns for each in group for item in carried(each.items)), default=0)


def spare(group: Iterable[DummiesCreature]) -> int:
    """Return the minutes of light in what a group has yet to light, one thing at a time."""
    items = [item for each in group for item in carried(each.items)]
    oil = sum(t.count for t in items if _is_oil(t)) if any(map(_is_lantern, items)) else 0
    return OIL_MINUTES * oil + TORCH_MINUTES * sum(t.count for t in items if _is_spare(t))


def report(table: DummiesTable, group: Sequence[DummiesCreature]) -> None:
    group = [table.current(each) for each in group]
    sources = filter(None, (next_source(table, creature) for creature in group))
    offered = tuple(islice(sources, _MOST_SOURCES))
    table.record(LightLeft(burning(group), spare(group), group[0].id, offered))


def burn(table: DummiesTable, creature: DummiesCreature, minutes: int) -> None:
    items = table.current(creature).items
    if any(item.burns for item in items):
        table.set_items(creature, _burnt(items, minutes))
        for item in carried(items):
            if 0 < item.burns <= minutes:
                table.record(WentOut(table.ref(creature), item.name.removeprefix(_LIT)))


def burn_on_the_pile(table: DummiesTable, minutes: int) -> None:
    table.pile = _burnt(table.pile, minutes)


def _burnt(items: Iterable[DummiesItem], minutes: int) -> tuple[DummiesItem, ...]:
    """Return items as they are after some time. A torch is gone when it goes out."""
    kept = (t for t in items if not 0 < t.burns <= minutes or _LANTERN.fullmatch(head(t.name)))
    return tuple(replace(t, burns=max(0, t.burns - minutes)) if t.burns else t for t in kept)


def _light_torches(
    table: DummiesTable, creature: DummiesCreature, unlit: DummiesItem, wanted: int | None
) -> None:
    rest, taken = gather(creature.items, unlit, wanted)
    count = sum(part.count for part in taken)
    name = one_of(unlit.name)
    # A name of its own keeps it apart from the spares, when it is given or dropped.
    lit = replace(unlit, name=shorten(_LIT + name, LABEL_LENGTH), count=count, burns=TORCH_MINUTES)
    if unlit.bundle > 1 and len(rest) == len(creature.items):
        lit = replace(lit, weight=0)  # What is left of its bundle still weighs as a whole one.
    table.set_items(creature, stack(rest, lit))
    what = name if count == 1 else f"{name} ×{count}, all at once"
    _record_lit(table, creature, what, TORCH_MINUTES)


def _fill(
    table: DummiesTable,
    creature: DummiesCreature,
    lantern: DummiesItem,
    oil: DummiesItem,
    wanted: int | None,
) -> None:
    rest, taken = gather(creature.items, oil, wanted)
    flasks = sum(part.count for part in taken)
    if (minutes := lantern.burns + flasks * OIL_MINUTES) > LONGEST_BURN:
        raise Refused(f"A lantern is kept fed for {LONGEST_BURN // 60} hours at most. Use less.")
    rest, one = split(rest, lantern, 1)
    table.set_items(creature, (*rest, replace(one, burns=minutes)))
    _record_lit(table, creature, f"{lantern.name}, with {oil.name}", minutes)


def _record_lit(table: DummiesTable, owner: DummiesCreature, what: str, minutes: int) -> None:
    if (kindler := _kindler(table, owner)) is None:
        raise Refused(f"{owner.name} is a beast, and nobody is there to light it.")
    whose = "" if kindler.id == owner.id else f"{owner.name}'s "
    table.record(Lit(table.ref(kindler), whose + what, minutes))


def _kindler(table: DummiesTable, owner: DummiesCreature) -> DummiesCreature | None:
    """Return who lights what a creature carries: itself or, for a beast, someone who is with it."""
    if not natural.is_beast(owner):
        return owner
    party = filter(is_of_the_party, table.creatures.values())
    people = (c for c in party if not natural.is_beast(c) and not turns.is_out(table, c))
    return next((person for person in people if pile.are_together(table, person, owner)), None)


def _is_torch(item: DummiesItem) -> bool:
    return not item.broken and _TORCH.fullmatch(head(item.name)) is not None


def _is_spare(item: DummiesItem) -> bool:
    return _is_torch(item) and not item.burns


def _is_lantern(item: DummiesItem) -> bool:
    return not item.broken and _LANTERN.fullmatch(head(item.name)) is not None


def _is_oil(item: DummiesItem) -> bool:
    return not item.broken and OIL.fullmatch(fold(item.name)) is not None
