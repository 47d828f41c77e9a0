"""Turning a GM's words into stock, and stock back into words."""

from collections.abc import Collection
from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import actions
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.map import positions, squares
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.stock import Stairs, Stock, Trap, Used
from turnkeeper_rules.core.model.table import AnyTable, Controller, Table
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.wording import quote, shorten
from turnkeeper_rules.refusal import Refused

from . import contents, lookout, stocked, traps
from .contents import Contents

_PHRASE_LENGTH = 200


def fill(table: AnyTable, block: Block, given: Contents, bestiary: Collection[str]) -> None:
    """Change the parts of a place that are given, and make them new to the party again."""
    stock, renewed = stocked.at(table, block), Used(0)
    if given.text is not None:
        stock, renewed = replace(stock, text=_text(_unless_none(given.text))), renewed | Used.TEXT
    if given.monsters is not None:
        stock = replace(stock, monsters=contents.bands(_unless_none(given.monsters), bestiary))
        renewed |= Used.MONSTERS
        if stock.monsters and not lookout.posts(table, stock):
            raise Refused(f"Nobody can stand at {block}. Name a place with some floor.")
    if given.loot is not None:
        stock, renewed = (
            replace(stock, loot=_loot(table, _unless_none(given.loot))),
            renewed | Used.LOOT,
        )
    if given.damage is not None:
        renewed |= Used.TRAP | Used.TRAP_FOUND
    if given.stairs is not None:
        stock = replace(stock, stairs=_stairs(_unless_none(given.stairs)))
    stock = replace(stock, trap=_trap(table, stock.trap, given))
    stocked.put(table, stock)
    stocked.renew(table, stock, renewed)


def fill_room(table: AnyTable, block: Block, found: Contents, bestiary: Collection[str]) -> None:
    """As `fill`, but with the trap on the middle square, so that there is a way around it."""
    middle = lookout.middle(table, block)
    fill(table, block, replace(found, damage="", save=None, half=None), bestiary)
    trap = Contents(damage=found.damage, save=found.save, half=found.half)
    fill(table, Block.at(middle) if middle else block, trap, bestiary)


def post_notes(table: AnyTable) -> None:
    """Add each of the map's notes to the text of the room that it is in, or else of its square."""
    battle_map = positions.require_map(table)
    if not battle_map.notes:
        raise Refused("This map has no notes. Give a square and a text.")
    for note in battle_map.notes:
        spot = Block.at(note.at)
        block = next(filter(spot.overlaps, (Block(*room) for room in battle_map.rooms)), spot)
        if note.text not in (text := stocked.at(table, block).text):
            both = shorten(f"{text} {note.text}".strip(), limits.NOTES_LENGTH)
            fill(table, block, Contents(text=both), ())


def in_words(stock: Stock) -> Contents:
    """Return the parts of a place as they would be typed."""
    trap, stairs = stock.trap, stock.stairs
    arrival = f" at {Square(*stairs.at)}" if stairs and stairs.at else ""
    return Contents(
        text=stock.text,
        monsters=", ".join(map(str, stock.monsters)),
        loot=stock.loot,
        damage=trap.damage if trap else "",
        save=(trap.save or "") if trap else "",
        stairs=stairs.map + arrival if stairs else "",
    )


def describe(table: AnyTable, stock: Stock) -> str:
    """Word a place for the GM, with what has become of each part."""
    words, used = in_words(stock), stocked.used(table, stock)
    trap_state = "spent" if Used.TRAP in used else "found" if Used.TRAP_FOUND in used else ""
    parts = (
        ("text", stock.text and f"“{shorten(stock.text, 150)}”", Used.TEXT in used and "shown"),
        ("monsters", words.monsters, Used.MONSTERS in used and "met"),
        ("loot", shorten(stock.loot, 150), Used.LOOT in used and "found"),
        ("trap", stock.trap and _trap_in_words(stock.trap), trap_state),
        ("stairs to", words.stairs, ""),
    )
    told = (
        f"{name} {what}" + (f" [{state}]" if state else "") for name, what, state in parts if what
    )
    return f"{stocked.block_of(stock)}: {' · '.join(told) or 'nothing'}."


def _unless_none(typed: str) -> str:
    return "" if fold(typed.strip()) == "none" else typed.strip()


def _text(typed: str) -> str:
    if len(text := actions.narration(typed)) > limits.NOTES_LENGTH:
        raise Refused(f"That text is {len(text):,} characters. Keep it to {limits.NOTES_LENGTH:,}.")
    return text


def _loot(table: AnyTable, typed: str) -> str:
    loot = typed and clean(typed.replace("\n", ", "), "loot", limits.LOOT_LENGTH)
    if loot and table.rules.gear:
        verbs.make(_scratch(table), item_lists.parse(loot), item_lists.Traits())
    return loot


def _stairs(typed: str) -> Stairs | None:
    """Read `Crypt`, or `Crypt at D4`."""
    name, _, last = typed.rpartition(" at ")
    if name and (square := squares.as_square(last)):
        squares.require_size(square.x + 1, square.y + 1)
        return Stairs(clean(name), (square.x, square.y))
    return Stairs(clean(typed)) if typed else None


def _trap(table: AnyTable, trap: Trap | None, given: Contents) -> Trap | None:
    details = given.save, given.half, given.find, given.disarm
    if given.damage is None and details == (None,) * len(details):
        return trap
    if given.damage is not None:
        damage = _unless_none(given.damage)
        damage = damage and clean(damage, "damage", _PHRASE_LENGTH)
        trap = replace(trap or Trap(damage=damage), damage=damage) if damage else None
    if trap is None:
        if any(detail not in (None, "") for detail in details):
            raise Refused("Those options are for a trap. Give its “damage” too.")
        return None
    save = trap.save if given.save is None else _unless_none(given.save)
    trap = replace(
        trap,
        save=clean(save, "save", _PHRASE_LENGTH) if save else None,
        half=trap.half and bool(save) if given.half is None else given.half,
        find=trap.find if given.find is None else given.find,
        disarm=trap.disarm if given.disarm is None else given.disarm,
    )
    _try_out(table, trap)
    return trap


def _try_out(table: AnyTable, trap: Trap) -> None:
    """Refuse now what would be refused when the trap goes off."""
    scratch, rules = _scratch(table), table.rules
    for typed in [*rules.samples.values(), *rules.examples.values()][:1]:
        victim = sheets.create(scratch, "trial", "The victim", rules.stats.parse(typed))
        try:
            traps.harm(scratch, replace(trap, save=None, half=False), victim)
            traps.harm(scratch, trap, scratch.put(victim))
        except Refused as reason:
            raise Refused(
                f"The trap {quote(_trap_in_words(trap))} cannot go off. {reason}"
            ) from None


def _trap_in_words(trap: Trap) -> str:
    numbers = {"find": trap.find, "disarm": trap.disarm}
    terms = (trap.damage, trap.save and f"save {trap.save}", trap.half and "half")
    difficulties = (f"{name} {number}" for name, number in numbers.items() if number is not None)
    return ", ".join((*(term for term in terms if term), *difficulties))


def _scratch(table: AnyTable) -> AnyTable:
    dice = DiceSource(lambda sides: 1)
    return Table(rules=table.rules, dice=dice, options=table.options, controller=Controller.GM)
