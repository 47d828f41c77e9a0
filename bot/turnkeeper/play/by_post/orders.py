"""Use cases: giving and withdrawing standing orders. `autoplay` carries them out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from turnkeeper.play.campaign import bestiary
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import dry_run
from turnkeeper_rules.core.model.state import AnyCreature, Flight, Moment, Orders, Preference, Style
from turnkeeper_rules.core.parsing.names import family, fold, listed, matches, pick
from turnkeeper_rules.core.parsing.plurals import all_of
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused

from . import deadlines, order_words

NEXT_FOE = "next foe standing"
PREFERENCES: tuple[Preference, ...] = get_args(Preference)
STYLES: tuple[Style, ...] = tuple(style for style in get_args(Style) if style != "guard")
"""Those that name nobody."""

_ANY_FOE = (NEXT_FOE, "next", "next foe", "next one standing", "next standing", "any", "anyone")
_TARGET_WORDS: dict[str, Preference | None] = dict.fromkeys(_ANY_FOE) | {
    f"{article}{preference}{noun}": preference
    for preference in PREFERENCES
    for article in ("", "the ")
    for noun in ("", " foe")
}


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `/orders set`, as typed. What is None was left out."""

    target: str | None = None
    weapon: str | None = None
    distance: int | None = None
    when: Moment | None = None
    style: str | None = None
    flee: Flight | None = None
    spend: bool | None = None


async def give(context: PlayContext, as_: str | None, request: Request, keep: bool) -> None:
    """Change the orders of creatures, and with `keep` those of their entries in the bestiary."""
    context.rules.require_tactics()
    context.table.accept_options("orders set", distance=request.distance)
    group, entries = await _addressed(context, as_, keep)
    told = defaultdict[tuple[bool, str], list[AnyCreature]](list)
    for creature in group:
        orders = _amended(context, creature, request)
        context.table.put(replace(creature, orders=orders))
        words = order_words.describe(orders, context.table, creature)
        if orders.lasting and not creature.is_monster:
            words += " All but a named foe, the weapon and the distance stays until /orders clear."
        told[creature.is_monster or creature.hidden, words].append(creature)
    deadlines.release_hold(context, group)
    for (is_secret, words), alike in told.items():
        names = listed([creature.name for creature in alike])
        context.announce(f"📋 {names}'s standing orders, {words}", gm_only=is_secret)
    for name in entries:
        await _keep(context, name, request)


async def withdraw(context: PlayContext, as_: str | None, keep: bool = False) -> None:
    group, entries = await _addressed(context, as_, keep)
    ordered = [creature for creature in group if creature.orders]
    kept = [name for name in entries if await bestiary.orders_of(context, name)]
    if not ordered and not kept:
        names = [creature.name for creature in group] or entries
        who = f"{names[0]} has no" if len(names) == 1 else "None of them has"
        raise Refused(f"{who} standing orders. Give some with /orders set.")
    for creature in ordered:
        context.table.put(replace(creature, orders=None))
        words = f"📋 {creature.name} has no more standing orders."
        context.announce(words, context.table.ref(creature), gm_only=creature.is_monster)
    for name in kept:
        await bestiary.keep_orders(context, name, None)
        context.announce(f"📖 The bestiary's {name} has no more standing orders.", gm_only=True)


async def _addressed(
    context: PlayContext, as_: str | None, keep: bool
) -> tuple[list[AnyCreature], list[str]]:
    """Find the creatures that “as” means, and the entries of the bestiary."""
    try:
        group = groups.controlled(context, as_)
    except Refused:
        names = (creature.name for creature in lookup.known(context))
        if as_ and context.is_gm and not matches(as_, names):
            entries = await bestiary.entries(context)
            plurals = (name for name in entries if fold(all_of(name)) == fold(as_))
            if entry := entries.meant(as_) or next(plurals, None):
                return [], [entry]
        raise
    if not keep:
        return group, []
    known = {fold(name): name for name in await bestiary.entries(context)}
    kinds = dict.fromkeys(c.name if fold(c.name) in known else family(c.name) for c in group)
    if missing := [kind for kind in kinds if fold(kind) not in known]:
        raise Refused(f"The bestiary has no {listing(missing, 'or')}. Use /bestiary save first.")
    return group, [known[fold(kind)] for kind in kinds]


async def _keep(context: PlayContext, name: str, request: Request) -> None:
    _, specimen = dry_run.create(context.rules, name, (await bestiary.entries(context))[name])
    specimen = replace(specimen, side=name, orders=await bestiary.orders_of(context, name))
    names_a_foe = request.target and fold(request.target) not in _TARGET_WORDS
    if names_a_foe or _ward_named(request.style) is not None:
        raise Refused(
            "Orders in the bestiary are for any fight, so they cannot name a creature. "
            f"A target there is {listing(PREFERENCES, 'or')}."
        )
    orders = _amended(context, specimen, request)
    await bestiary.keep_orders(context, name, orders)
    words = order_words.describe(orders, context.table)
    context.announce(f"📖 Each new {name} from the bestiary has orders, {words}", gm_only=True)


def _amended(context: PlayContext, creature: AnyCreature, request: Request) -> Orders:
    """Change only what was given, except that a target starts the attack afresh."""
    orders = creature.orders or Orders()
    if request.target:
        foe, prefers = _aim(context, creature, request.target)
        prefers = orders.prefers if foe else prefers
        orders = replace(orders.lasting or Orders(), target=foe, prefers=prefers)
    if request.style:
        orders = _styled(context, creature, orders, request.style)
    if request.weapon:
        orders = replace(orders, weapon=context.rules.find_weapon(creature, request.weapon))
    return replace(
        orders,
        distance=orders.distance if request.distance is None else request.distance,
        spend=orders.spend if request.spend is None else request.spend,
        flee=request.flee or orders.flee,
        when=request.when or orders.when,
    )


def _aim(
    context: PlayContext, creature: AnyCreature, typed: str
) -> tuple[str | None, Preference | None]:
    """Return a foe's id, or else a preference. A creature's own name wins."""
    is_name = any(fold(other.name) == fold(typed) for other in lookup.present(context))
    if fold(typed) in _TARGET_WORDS and not is_name:
        return None, _TARGET_WORDS[fold(typed)]
    foe = lookup.target(context, typed)
    if foe.side == creature.side or foe.hidden:
        raise Refused(f"{foe.name} is no foe in sight. Name one, or choose “{NEXT_FOE}”.")
    return foe.id, None


def _styled(context: PlayContext, creature: AnyCreature, orders: Orders, typed: str) -> Orders:
    name = _ward_named(typed)
    if name is None and matches(typed, STYLES):
        return replace(orders, style=pick(typed, STYLES, "style"), ward=None)
    if not name:
        styles: Sequence[str] = (*STYLES, "guard with an ally's name")
        raise Refused(f"{quote(typed)} is no style. Choose {listing(styles, 'or')}.")
    ward = lookup.target(context, name)
    if ward.side != creature.side or (ward.hidden and not creature.is_monster):
        raise Refused(f"{ward.name} is no ally of {creature.name} in sight. Name one to guard.")
    # One of a group that is told to guard it carries on as it was.
    return orders if ward.id == creature.id else replace(orders, style="guard", ward=ward.id)


def _ward_named(style: str | None) -> str | None:
    verb, _, name = (style or "").strip().partition(" ")
    return name.strip() if fold(verb) == "guard" else None
