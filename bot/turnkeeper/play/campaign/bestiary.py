"""Use cases: the GM's monsters. Players are told nothing of any of this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import dry_run, validation
from turnkeeper.play.files.statblocks import StatBlocks
from turnkeeper.store.queries import shelves
from turnkeeper.store.records import Monster, SavedBoard, SavedMap
from turnkeeper_rules.core.dungeon import stocked
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import AnyCreature, Orders
from turnkeeper_rules.core.model.stock import Used
from turnkeeper_rules.core.parsing.names import clean, fold, matches, pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

MOST_MONSTERS = 2000

_NAMES_SHOWN = 50


@dataclass(frozen=True)
class Entries(Mapping[str, Stats]):
    """Stats by name. A listed entry hides the compendium's of the same name."""

    listed: Mapping[str, Stats] = field(default_factory=dict)
    """The campaign's own monsters, then the samples that they leave."""
    compendium: Mapping[str, Stats] = field(default_factory=dict)
    former: Mapping[str, str] = field(default_factory=dict)
    """The entry that each older name stands for."""

    def __getitem__(self, name: str) -> Stats:
        return self.listed[name] if name in self.listed else self.compendium[name]

    def __iter__(self) -> Iterator[str]:
        taken = set(map(fold, self.listed))
        yield from self.listed
        yield from (name for name in self.compendium if fold(name) not in taken)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def spelled(self, typed: str) -> str | None:
        """Find an entry by its whole name, or else by the one that it took the place of."""
        wanted = fold(typed)
        newer = (self.spelled(new) for old, new in self.former.items() if fold(old) == wanted)
        return next((name for name in self if fold(name) == wanted), None) or next(newer, None)

    def meant(self, typed: str) -> str | None:
        """Find an entry by its name, or a listed one by its start: Sal is no Salamander."""
        starting = matches(typed, self.listed)
        return self.spelled(typed) or (starting[0] if len(starting) == 1 else None)


async def own(context: PlayContext) -> dict[str, Stats]:
    """Return the stats of the campaign's own monsters, by name."""
    return {monster.name: monster.stats for monster in (await _shelf(context)).values()}


async def entries(context: PlayContext) -> Entries:
    shelf, samples = await _shelf(context), _samples(context.rules).items()
    listed = {monster.name: monster.stats for monster in shelf.values()}
    listed |= {name: stats for name, stats in samples if fold(name) not in shelf}
    rules, options = context.rules, context.table.options
    return Entries(listed, rules.compendium(options), rules.former_names(options))


@cache
def _samples(rules: AnyRuleset) -> dict[str, Stats]:
    return {name: rules.stats.parse(text) for name, text in rules.samples.items()}


async def save(context: PlayContext, name: str, text: str) -> None:
    _require_gm(context)
    rules = context.rules
    name, typed = clean(name), rules.stats.parse_typed(text, context.table.options)
    absent = rules.stats.removed(typed)
    stats = dry_run.in_order(rules, {k: v for k, v in typed.items() if v != absent.get(k)})
    dry_run.create(rules, name, stats)
    records = await _take(context, name)
    verb = "Replaced" if _put(context, records, name, stats) else "Saved"
    words = f"📖 {verb} {name} ({rules.stats.summary(stats) or 'no stats'})."
    context.announce(f"{words} /encounter add brings it into a fight.", gm_only=True)


async def all_orders(context: PlayContext) -> dict[str, Orders]:
    """Return the orders that are kept with monsters, by folded name."""
    shelf = await shelves.read(context.records, Monster)
    return {name: monster.orders for name, monster in shelf.items() if monster.orders}


async def orders_of(context: PlayContext, name: str) -> Orders | None:
    return (await all_orders(context)).get(fold(name))


async def keep_orders(context: PlayContext, name: str, orders: Orders | None) -> None:
    """Keep orders with an entry. One that came with the game becomes one of the campaign's own."""
    records = await _take(context, name)
    if fold(name) not in records:
        _put(context, records, name, (await entries(context))[name])
    context.records.update(records[fold(name)], orders=orders)


def hand_down(context: PlayContext, creature: AnyCreature, orders: Orders | None) -> AnyCreature:
    """Give a new creature its entry's orders, without a weapon that it does not have."""
    if orders is None:
        return creature
    try:
        weapon = orders.weapon and context.rules.find_weapon(creature, orders.weapon)
    except Refused:
        weapon = None
    context.table.put(replace(creature, orders=replace(orders, weapon=weapon)))
    return context.table.current(creature)


async def delete(context: PlayContext, name: str) -> None:
    known = await entries(context)
    listed = replace(known, former={}).spelled(name) or pick(
        name, known.listed, "monster in the bestiary"
    )
    records = await shelves.take(context.records, Monster, [fold(listed)])
    if fold(listed) not in records:
        what = "a sample" if listed in known.listed else "in the compendium"
        raise Refused(f"{listed} is {what}, and stays. /bestiary save replaces it with yours.")
    context.records.delete(records[fold(listed)])
    if (await entries(context)).spelled(listed) is None:
        await _require_unstocked(context, listed)
    context.announce(f"📖 Deleted {listed} from the bestiary. /undo brings it back.", gm_only=True)


async def _require_unstocked(context: PlayContext, name: str) -> None:
    """Refuse if a map has a monster stocked that the party has yet to meet."""
    boards = {b.map_id: b.board for b in (await context.records.read(SavedBoard)).values()}
    for saved in (await context.records.read(SavedMap)).values():
        for stock in saved.map.stock:
            is_met = Used.MONSTERS in stocked.used_on(boards[saved.id], stock)
            if not is_met and any(fold(band.name) == fold(name) for band in stock.monsters):
                where = f"{stocked.block_of(stock)} of {saved.map.name}"
                raise Refused(f"{name} is stocked at {where}. Change that first, in /map rooms.")


async def import_monsters(context: PlayContext, ruleset: str, found: StatBlocks) -> None:
    """Add a file's monsters, in one step."""
    shelf, new = await _shelf(context), {fold(block.name) for block in found.blocks}
    validation.same_game(context.rules, ruleset)
    total = len(shelf) + sum(name not in shelf for name in new)
    if total > MOST_MONSTERS:
        raise Refused(
            f"A bestiary holds {MOST_MONSTERS:,} monsters, and that file would make {total:,}. "
            "Leave some out, or make room with /bestiary delete."
        )
    records = await shelves.take(context.records, Monster, new)
    names: dict[str, list[str]] = {"Added": [], "Replaced": []}
    for each in found.blocks:
        verb = "Replaced" if _put(context, records, each.name, each.stats) else "Added"
        names[verb].append(each.name)
        if orders := found.orders.get(each.name):
            context.records.update(records[fold(each.name)], orders=orders)
    summary = [
        f"📖 {verb} {len(n)}: {listing(n, most=_NAMES_SHOWN)}." for verb, n in names.items() if n
    ]
    for line in (*summary, *found.remarks):
        context.announce(line, gm_only=True)


def _require_gm(context: PlayContext) -> None:
    context.require_gm("open the bestiary")


async def _shelf(context: PlayContext) -> Mapping[str, Monster]:
    """Read the campaign's monsters, by folded name."""
    _require_gm(context)
    return await shelves.read(context.records, Monster)


async def _take(context: PlayContext, name: str) -> dict[str, Monster]:
    """Read a monster that is to be saved, or refuse if it is new and there is no room."""
    shelf = await _shelf(context)
    if fold(name) not in shelf and len(shelf) >= MOST_MONSTERS:
        raise Refused(
            f"A bestiary holds {MOST_MONSTERS:,} monsters. Make room with /bestiary delete."
        )
    return await shelves.take(context.records, Monster, [fold(name)])


def _put(context: PlayContext, records: dict[str, Monster], name: str, stats: Stats) -> bool:
    """Save a monster, and return whether it replaced another."""
    old = records.get(fold(name))
    if old:
        records[fold(name)] = context.records.update(old, name=name, stats=stats)
    else:
        records[fold(name)] = context.records.add(Monster(name=name, stats=stats))
    return old is not None
