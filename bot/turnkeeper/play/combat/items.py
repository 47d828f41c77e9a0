"""Use cases: `/item`."""

from collections.abc import Callable, Sequence

from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.gear import item_lists, loot, pile, shares, verbs
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.model.state import HOME, PARTY, AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused, Unclear

from .acting import ActionOptions, narrate, perform

PILE = "pile"
"""In “as”, this names the channel's pile."""
_AT = " at "

Verb = Callable[[AnyTable, AnyCreature, Sequence[ItemRequest]], None]


def add(
    context: PlayContext, name: str, count: int | None, traits: Traits, as_: str | None
) -> None:
    context.rules.require_gear()
    requests = item_lists.parse(name, count)
    if as_ and _is_the_pile(context, as_):
        context.require_gm("lay out a hoard")
        loot.lay_out(context.table, requests, traits, _place_of_pile(context, as_))
        return
    for creature in groups.controlled(context, as_):
        verbs.add(context.table, creature, requests, traits)


def edit(
    context: PlayContext, name: str, count: int | None, traits: Traits, as_: str | None
) -> None:
    context.require_gm("change an item")
    for creature in groups.controlled(context, as_):
        verbs.edit(context.table, creature, name, traits, count)


def handle(
    context: PlayContext, verb: Verb, name: str, count: int | None, options: ActionOptions
) -> None:
    """Apply a verb that needs only a list of items, such as `verbs.drop`."""
    perform(context, options, verb, _read(context, name, count))


def take(
    context: PlayContext, name: str, count: int | None, from_: str | None, options: ActionOptions
) -> None:
    requests = _read(context, name, count)
    owner = None if from_ is None else _owner(context, from_)
    takers: list[AnyCreature] = []

    def take_or_pass(table: AnyTable, taker: AnyCreature) -> None:
        # When a group takes all, the last of it may well find nothing left.
        may_pass = takers and verbs.means_all(requests, pile.within_reach(table, taker))
        if not may_pass or loot.can_take_more(table, taker, owner):
            loot.take(table, taker, requests, owner)
            takers.append(taker)

    perform(context, options, take_or_pass)


def give(
    context: PlayContext, name: str, count: int | None, to: str, options: ActionOptions
) -> None:
    """Give the items to each of those named, or split them among the party."""
    if _is_word(context, to, PARTY):
        _share_out(context, _read(context, name, count), options)
        return
    if options.as_ and _is_the_pile(context, options.as_):
        raise Refused("The pile can only be split, with “to” as party. Or use /item take.")
    requests, takers = _read(context, name, count), groups.targets(context, to)

    def give_each(table: AnyTable, giver: AnyCreature) -> None:
        for taker in [each for each in takers if each.id != giver.id] or takers:
            verbs.give(table, table.current(giver), requests, table.current(taker))

    perform(context, options, give_each)


def equip(context: PlayContext, name: str, extras: Extras, options: ActionOptions) -> None:
    perform(context, options, verbs.equip, _read(context, name), extras)


def stow(context: PlayContext, name: str, extras: Extras, options: ActionOptions) -> None:
    perform(context, options, verbs.stow, _read(context, name), extras)


def _share_out(context: PlayContext, requests: list[ItemRequest], options: ActionOptions) -> None:
    if not (options.as_ and _is_the_pile(context, options.as_)):
        perform(context, options, shares.split, requests)
        return
    if context.encounter or not any(map(context.owns, context.roster)):
        context.require_gm("split the pile during a fight, or without a character")
    narrate(context, options.say)
    shares.split_pile(context.table, _place_of_pile(context, options.as_), requests)


def _owner(context: PlayContext, typed: str) -> AnyCreature | None:
    """Find whom `from` names. A body's gear lies beside it, so that is the same as the pile."""
    gear, is_here = context.rules.require_gear(), (fold(c.name) for c in lookup.known(context))
    bodies = (fold(item.name) for item in context.table.pile if gear.is_body(item))
    if _is_the_pile(context, typed) or (fold(typed) in bodies and fold(typed) not in is_here):
        return None
    return lookup.target(context, typed)


def _is_the_pile(context: PlayContext, typed: str) -> bool:
    return _is_word(context, typed.partition(_AT)[0], PILE)


def _place_of_pile(context: PlayContext, typed: str) -> str:
    """Find the place in `pile at Home`. It can be left out unless the party is at several."""
    table, named = context.table, typed.partition(_AT)[2]
    party = [each for each in shares.living(table) if context.controls(each)]
    fighting = [] if named else [*filter(table.has_joined, party)]
    places = [*dict.fromkeys(pile.place_of(table, each) for each in fighting or party)] or [HOME]
    if named:
        return pick(named, places, "place with any of the party")
    if len(places) > 1:
        readings = [f"{PILE}{_AT}{each}" for each in places]
        raise Unclear(f"The party is at {listing(places)}. Which pile is meant?", readings, typed)
    return places[0]


def _is_word(context: PlayContext, typed: str, word: str) -> bool:
    """Check for a word with a meaning of its own, unless a creature has it as a name."""
    names = (fold(each.name) for each in lookup.known(context))
    return fold(typed).removeprefix("the ") == word and fold(typed) not in names


def _read(context: PlayContext, text: str, count: int | None = None) -> list[ItemRequest]:
    context.rules.require_gear()
    return verbs.read_existing(context.table, text, count)
