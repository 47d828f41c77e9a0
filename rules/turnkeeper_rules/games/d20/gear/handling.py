"""Gaining, wearing, attuning and using items. For a sheet with no class, most are a plain list."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.gear.hooks import Gear
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.gear.offers import Offer
from turnkeeper_rules.core.gear.stacks import carried, is_among, loose, part_of, split, stack
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.options import Options
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import matches, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.actions import library, offering, using
from turnkeeper_rules.games.d20.actions.model import ACTION
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.combat import economy
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.effects.wielding import ARMORS, SHIELD
from turnkeeper_rules.games.d20.options import edition_in, is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet
from turnkeeper_rules.refusal import Fixable, Refused

from . import armor, catalog, powers, prices, reports, stock
from .catalog import AMMUNITION, WEAPON, Ware

MOST_ATTUNED = 3

_REST_OF_A_NAME = re.compile(r"\+ ?[1-3]|light|heavy|hand|silvered", re.I)


class D20Gear(Gear[Sheet, Item]):
    kinds = ("gear", *ARMORS, SHIELD)
    coin = "gp"

    def __init__(self, edition: str = "") -> None:
        self.edition = edition

    def under(self, options: Options) -> "D20Gear":
        return D20Gear(edition_in(options))

    def make(self, request: ItemRequest, traits: Traits) -> Item:
        return self.alter(Item(name=request.name, count=request.count or 1), traits)

    def alter(self, item: Item, traits: Traits) -> Item:
        return replace(item, kind=pick(traits.kind or item.kind, self.kinds, "kind of item"))

    def join(self, requests: Sequence[ItemRequest]) -> list[ItemRequest]:
        """Books write `Longsword, +1` and `Crossbow, light`."""
        joined: list[ItemRequest] = []
        for request in requests:
            is_rest = joined and _REST_OF_A_NAME.fullmatch(request.name)
            if is_rest and catalog.spelled(name := f"{joined[-1].name} {request.name}"):
                joined[-1] = replace(joined[-1], name=name[: limits.LABEL_LENGTH])
            else:
                joined.append(request)
        return joined

    def is_weapon(self, item: Item) -> bool:
        return False

    def choose(self, typed: str, items: Iterable[Item], what: str) -> Item:
        """`longsword` finds a `+1 longsword`, and `potion of healing` a `healing potion`."""
        items, meant = list(items), catalog.spelled(typed)
        if meant and not is_among(typed, items):
            known = [(item, ware) for item in items if (ware := catalog.spelled(item.name))]
            alike = [pair for pair in known if pair[1].name == meant.name]
            exact = (item for item, ware in alike if ware == meant)
            if found := next(exact, None) or (alike and not meant.bonus and alike[0][0]):
                return found
        return super().choose(typed, items, what)

    def receive(self, table: D20Table, creature: D20Creature, item: Item) -> None:
        table.set_items(creature, stack(creature.items, item))

    def outfit(self, table: D20Table, creature: D20Creature, item: Item) -> None:
        """Put on new armor if it is better, and attune to what there is room for."""
        ware = catalog.identify(item.name, creature.sheet.edition)
        if ware and _counts_gear(creature) and _is_wanted(creature, ware):
            table.set_items(creature, (*creature.items, item))
            _put_on(table, table.current(creature), item, ware)
        else:
            self.receive(table, creature, item)

    def equip(
        self,
        table: D20Table,
        creature: D20Creature,
        requests: Sequence[ItemRequest],
        extras: Extras,
    ) -> None:
        if not _counts_gear(creature):
            raise Refused(
                "Items are a plain list for a sheet with no class of fifth edition. "
                "Give a weapon its attack with /action save, and change AC with /character set."
            )
        verbs.pay(table, creature, "equip")
        for request in self.join(requests):
            owner = table.current(creature)
            item = self.choose(request.name, carried(owner.items), f"item on {owner.name}")
            ware = _equippable(table, owner, item)
            if ware.kind == SHIELD or _frees_a_hand(owner, ware):
                economy.pay(table, owner, ACTION)
            verb = "attunes to" if ware.attunes else "puts on" if ware.is_worn else "readies"
            verbs.record(table, owner, verb, [part_of(item, 1)])
            _put_on(table, owner, item, ware)
        verbs.check_limits(table, creature)

    def stow(self, table: D20Table, creature: D20Creature, item: Item, extras: Extras) -> bool:
        if item.kind == SHIELD:
            economy.pay(table, creature, ACTION)
        return False

    def book_prices(self) -> Sequence[Offer]:
        return prices.every(self.edition)

    def book_price(self, name: str) -> Offer | None:
        return prices.of(catalog.identify(name, self.edition))

    def price_key(self, name: str) -> object:
        ware = catalog.spelled(name)
        return (ware.name, ware.base, ware.bonus, *ware.materials) if ware else singular(name)

    def action_of(self, table: D20Table, creature: D20Creature, name: str) -> str | None:
        kit = catalog.borne_by(creature)
        ware = None if is_old_school(table) else catalog.identify(name, creature.sheet.edition)
        if ware is None or not (_counts_gear(creature) or ware.kind == catalog.CONSUMABLE):
            return None
        if ware.kind in ("gear", AMMUNITION) or not stock.source(kit, ware.name):
            return None
        own = [*library.actions(creature), *stock.consumables(creature)]
        found = matches(powers.name_of(ware.name), own)
        if len(found) > 1:
            raise Fixable.by_any(f"{ware.name} can be used in {len(found)} ways.", "name", found)
        if found:
            return found[0]
        if ware.does or ware.casts:
            raise Refused(reports.why_inert(creature, ware))
        passive = f"{ware.name} is not used, but works by itself. See /lookup, and /item equip."
        raise Refused(stock.why_idle(kit, ware) or passive)

    def use(self, table: D20Table, creature: D20Creature, request: ItemRequest) -> bool:
        """Use a potion or a magic item on oneself. What has no power is only used up."""
        item = self.choose(request.name, carried(creature.items), f"item on {creature.name}")
        ware = catalog.identify(item.name, creature.sheet.edition)
        name = ware and (ware.does or ware.casts) and self.action_of(table, creature, item.name)
        if not name:
            return False
        chosen = library.find(creature, name)
        if offering.is_for_foes(chosen.action) or chosen.action.area or not chosen.action.is_chosen:
            raise Refused(
                f"{name} needs a target. Send it with /use, or be rid of it with /item drop."
            )
        for _ in range(request.count or 1):
            user = table.current(creature)
            using.perform(table, user, chosen, [user], Attack(weapon=name))
        return True

    def after_change(self, table: D20Table, before: D20Creature) -> None:
        if not _counts_gear(before):
            return
        is_hurried = table.in_combat(before) and table.controller is Controller.PLAYER
        if is_hurried and before.sheet.hp and _suit(before) != _suit(table.current(before)):
            raise Refused("Armor takes minutes to put on or take off. Change it after the fight.")
        reports.tell_changes(table, before, building.refresh(table, before))


def _counts_gear(creature: D20Creature) -> bool:
    return (creature.sheet.true_form or creature.sheet).given is not None


def _attuned(creature: D20Creature) -> list[str]:
    return [w.name for item, w in catalog.borne_by(creature) if item.equipped and w.attunes]


def _is_wanted(creature: D20Creature, ware: Ware) -> bool:
    attuned = _attuned(creature)
    if not stock.is_suited(creature, ware):
        return False
    if ware.attunes and (len(attuned) >= MOST_ATTUNED or ware.name in attuned):
        return False
    dex = numbers.of(creature.sheet.stats)["dex"]
    rivals = (other for other in armor.worn(catalog.borne_by(creature)) if _displaces(ware, other))
    is_better = all(armor.ac_of(ware, dex) > armor.ac_of(other, dex) for other in rivals)
    return is_better if ware.is_worn else ware.attunes


def _suit(creature: D20Creature) -> list[Ware]:
    return [ware for ware in armor.worn(catalog.borne_by(creature)) if ware.kind in ARMORS]


def _equippable(table: D20Table, owner: D20Creature, item: Item) -> Ware:
    ware, attuned = catalog.identify(item.name, owner.sheet.edition), _attuned(owner)
    if not ware or not (ware.is_worn or ware.attunes or ware.kind in (WEAPON, AMMUNITION)):
        raise Refused(f"Equipping {item.name} would change nothing. Carrying it is enough.")
    if item.equipped and not _frees_a_hand(owner, ware):
        raise Refused(f"{owner.name} has {item.name} equipped already.")
    if ware.attunes and not item.equipped:
        if not stock.is_suited(owner, ware):
            raise Refused(reports.why_inert(owner, ware))
        if table.in_combat(owner):
            raise Refused(f"Attuning to {item.name} takes a short rest. Do it after the fight.")
        if len(attuned) >= MOST_ATTUNED or ware.name in attuned:
            raise Refused(
                f"{owner.name} is attuned to {listing(attuned)}, and can be to {MOST_ATTUNED} "
                "different items. End one with /item stow."
            )
    return ware


def _frees_a_hand(owner: D20Creature, ware: Ware) -> bool:
    return "two-handed" in ware.properties and stock.has_shield(catalog.borne_by(owner))


def _displaces(new: Ware, old: Ware) -> bool:
    if new.kind in ARMORS:
        return old.kind in ARMORS
    if new.kind == WEAPON and old.kind == SHIELD:
        return "two-handed" in new.properties
    is_one_at_a_time = new.kind == SHIELD or (new.kind in (WEAPON, AMMUNITION) and not old.attunes)
    return is_one_at_a_time and old.kind == new.kind


def _put_on(table: D20Table, owner: D20Creature, item: Item, ware: Ware) -> None:
    rest, one = split(owner.items, item, None if ware.kind == AMMUNITION else 1)
    others = catalog.carried(rest, ware.edition)
    off = [i for i, other in others if i.equipped and _displaces(ware, other)]
    if off:
        verbs.record(table, owner, "stows", off)
    kept = stack([i for i in rest if i not in off], *map(loose, off))
    kind = ware.kind if ware.is_worn else one.kind
    table.set_items(owner, (*kept, replace(one, kind=kind, equipped=True)))


GEAR = D20Gear()
