"""The actions of potions and magic items, in the notation of a sheet."""

import re
from collections.abc import Iterator
from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import Supply
from turnkeeper_rules.games.d20.compendium import entries, known, numbers

from .catalog import CONSUMABLE, Ware

_ATTACK_BELOW_DC = 8


def name_of(text: str) -> str:
    """Leave out what an action's name cannot hold."""
    return text.replace("+", "plus ").replace(" or ", "/")


def passive(name: str, effect: str) -> str:
    return f"passive, gives {re.sub(r' [+].*', '', name.lower())} ({effect})"


def actions(ware: Ware, figures: numbers.Numbers) -> Iterator[tuple[str, str, str]]:
    """Yield the name, the text and any note of each thing that an item can do."""
    ways = {"": ware.does} if isinstance(ware.does, str) else ware.does
    for way, text in ways.items():
        if text:
            yield _named(ware, way), _paid(ware, numbers.filled(text, figures), 1), ""
    if ware.dc:
        figures = {**figures, "dc": ware.dc, "attack": ware.dc - _ATTACK_BELOW_DC}
    for listed, charges in ware.casts.items():
        [(name, terms)] = known.listed(listed)
        spell = known.Known(known.named("spell", name, ware.edition), terms)
        lowest = spell.level or 0
        is_mostly_note = spell.entry.by_hand or not any(spell.entry.does.values())
        note = spell.entry.note if is_mostly_note else ""
        for level in range(lowest, max(lowest, ware.upcasts) + 1):
            for way, text in spell.entry.does.items():
                words = way if len(ware.casts) > 1 else way.removeprefix(spell.entry.name)
                is_raised = level > lowest or (terms and len(ware.casts) > 1)
                cast = _paid(
                    ware, spell.entry.filled(text, figures, level), charges + level - lowest
                )
                raised = f" (level {level})" if is_raised else ""
                yield _named(ware, words) + raised, cast, note


def can_read(ware: Ware, classes: set[str]) -> bool:
    """Check that a scroll's spell is on the list of one of these classes."""
    spells = (entries.every("spell", ware.edition)[name] for name in ware.casts)
    return not ware.holds_spell or all(classes & {*spell.classes} for spell in spells)


def _named(ware: Ware, way: str) -> str:
    way = re.sub("[()]", "", way).strip()
    # The end of a way is what tells it from the spell's others.
    while way and len(f"{ware.name} ({way})") > limits.LABEL_LENGTH:
        way = way.partition(" ")[2]
    return name_of(f"{ware.name} ({way})" if way else ware.name)


def _paid(ware: Ware, text: str, charges: int) -> str:
    line = does.read(text)
    if ware.kind == CONSUMABLE or ware.holds_spell:
        line = replace(line, supply=Supply("consumes", ware.name))
    elif ware.charges and charges:
        line = replace(line, supply=Supply("spends", ware.name, charges))
    if ware.name.startswith("Potion"):
        line = replace(line, cost=content.rule("potion_cost", ware.edition))
    is_for_one = not (line.area or line.missiles or line.most_targets or line.on_self)
    return str(replace(line, most_targets=1) if is_for_one and line.level is not None else line)
