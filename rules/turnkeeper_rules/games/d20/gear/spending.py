"""Using up ammunition, potions and charges, and getting charges back."""

from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat.amounts import roll_amount
from turnkeeper_rules.core.gear.stacks import split, stack
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.d20.actions.model import Action, LayZone
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from . import catalog, stock
from .catalog import CHARGES, Ware


def spend(table: D20Table, creature: D20Creature, action: Action) -> None:
    creature, supply = table.current(creature), action.supply
    if not (supply and (found := stock.source(catalog.borne_by(creature), supply.item))):
        return
    item, ware = found
    if supply.verb == "spends":
        _set_charges(table, creature, item, ware, max(0, stock.charges(*found) - supply.charges))
        return
    table.set_items(creature, split(creature.items, item, 1)[0])
    if supply.verb == "consumes" or item.count == 1:
        said = f"has {item.count - 1 or 'no'} {ware.name} left."
        table.record(Remark(table.ref(creature), said, ""))
    # A zone lasts only while the action that laid it is on the sheet.
    if item.count == 1 and not action.has(LayZone):
        table.rules.require_gear().after_change(table, creature)


def dawn(table: D20Table, creature: D20Creature) -> None:
    """Give items the charges that a new day does."""
    for item, ware in catalog.borne_by(creature) if creature.sheet.given else ():
        if (left := stock.charges(item, ware)) < ware.charges and ware.regains != "0":
            for _ in range(min(item.count, limits.ITEMS_CARRIED)):
                back = roll_amount(table.dice, ware.regains).total if ware.regains else ware.charges
                _set_charges(table, creature, item, ware, min(ware.charges, left + back))


def _set_charges(table: D20Table, owner: D20Creature, item: Item, ware: Ware, left: int) -> None:
    """Change one of a stack."""
    items = table.current(owner).items
    alike = (i for i in items if (i.equipped, i.stored) == (item.equipped, False))
    rest, one = split(items, next(i for i in alike if singular(i.name) == singular(item.name)), 1)
    said = "" if left == ware.charges else f" ({counted(left, 'charge')})"
    name = CHARGES.sub("", one.name)[: limits.LABEL_LENGTH - len(said)] + said
    table.set_items(owner, stack(rest, replace(one, name=name, equipped=item.equipped)))
    table.record(
        Remark(table.ref(owner), f"'s {ware.name} has {left} of {ware.charges} charges.", "")
    )
