"""Use cases: a fight from its opening to its end."""

from operator import attrgetter

from turnkeeper.events.campaign import Announced, FightEnded, FightOpened
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.campaign import bestiary
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import Outcome
from turnkeeper.play.map import placing, relocating
from turnkeeper.play.map.placing import Spot
from turnkeeper.play.people import newcomers
from turnkeeper.store.records import Encounter, new_id
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import choices, deeds, fights, naming, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.map import fog, positions, squares
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.state import FOES, PARTY, AnyCreature, Orders
from turnkeeper_rules.core.parsing.names import clean, fold, label, matches, pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.refusal import Refused

_HELD_BACK = Announced(
    "Under fog, a monster is hidden until it is seen or attacks. "
    "Put it on the map with /map place, or show it with /encounter reveal.",
    gm_only=True,
)


def start(context: PlayContext, name: str | None) -> None:
    context.require_gm("start a fight")
    if context.encounter:
        raise Refused("There is already a fight here. Use a thread, or /encounter end.")
    name = "The fight" if name is None else clean(name)
    context.records.add(Encounter(channel_id=context.caller.channel_id, name=name))
    context.record(FightOpened(name))
    fights.call_in(context.table)


def join(context: PlayContext, name: str | None = None, extras: Extras | None = None) -> None:
    context.require_encounter()
    table = context.table
    if name:
        newcomers.introduce(context, name)
        outside = [each for each in lookup.controlled(context) if not table.has_joined(each)]
        group = groups.controlled(context, name, outside)
    else:
        group = [lookup.here(context, lookup.own_character(context))]
    for creature in group:
        if creature.has(DEAD):
            raise Refused(f"{creature.name} is dead. The GM can lift that, with /condition remove.")
        # Refusing a namesake would give a hidden monster away, so the monster gives way.
        naming.make_room(table, creature.name, table.everyone, creature.id)
        fights.join(table, table.current(creature), extras)


def add(
    context: PlayContext,
    name: str,
    stats: Stats,
    count: int,
    side: str | None,
    hidden: bool,
    together: bool = False,
    spot: Spot | None = None,
    orders: Orders | None = None,
) -> None:
    check_add(context)
    table, side = context.table, _side(context, side)
    if side == PARTY and len(context.roster) + count > limits.CHARACTERS_IN_A_CAMPAIGN:
        raise Refused(
            f"A campaign holds {limits.CHARACTERS_IN_A_CAMPAIGN} characters. Retire some."
        )
    ids = [new_id() for _ in range(count)]
    table.rules.stats.require(stats)
    can_be_unseen = side != PARTY and not hidden
    tokens = placing.tokens_for(context, spot, ids, stats, can_be_unseen=can_be_unseen)
    held_back = can_be_unseen and spot is None and fog.is_on(table)
    unseen = ids if hidden or held_back else [id for id in tokens if tokens[id].unseen]
    if together:
        fights.share_a_turn(table, ids)
    for is_hidden in (False, True):
        alike = [id for id in ids if is_hidden == (id in unseen)]
        names = (
            naming.for_newcomers(table, clean(name), len(alike), hidden=is_hidden) if alike else []
        )
        for id, each in zip(alike, names, strict=True):
            creature = sheets.create(table, id, each, stats, side=side, hidden=is_hidden)
            creature = bestiary.hand_down(context, creature, orders)
            if id in tokens:
                positions.put(table, creature, tokens[id])
            fights.join(table, creature)
            if held_back:
                positions.hold_back(table, creature)
    if held_back:
        table.record_once(_HELD_BACK)
    if notes := table.rules.stats.not_automated(stats):
        context.announce(f"{clean(name)}: {notes}", gm_only=True)


def check_add(context: PlayContext, spot: Spot | None = None) -> None:
    context.require_gm("add monsters")
    context.require_encounter()
    if spot:
        squares.require_on_map(positions.require_map(context.table).terrain, spot.at)


def begin(context: PlayContext, surprised: str | None = None) -> None:
    context.require_gm("begin the fight")
    fights.begin(context.table, surprised)


def next_turn(context: PlayContext) -> None:
    context.require_gm("move the fight on")
    deeds.move_on(context.table)


def hand_turn(context: PlayContext, name: str, actions: int | None) -> None:
    context.require_gm("hand out the turn")
    creature = lookup.fighter(context, name)
    if creature.hidden and not all(each.hidden for each in turns.up(context.table)):
        context.announce("The GM takes the turn.")  # Players will not hear who has it now.
    choices.play(context.table, deeds.HandTurn(creature.id, actions))


def remove(context: PlayContext, name: str) -> None:
    context.require_gm("take someone out of the fight")
    table = context.table
    if waiting := _waiting_meant(context, name):
        for monster in groups.find(context, name, waiting, _waiting_monster):
            context.announce(f"{monster.name} is gone from the map.", table.ref(monster))
            fights.dismiss(table, monster)
    else:
        for creature in groups.fighters(context, name):
            fights.leave(table, table.current(creature))


def reveal(context: PlayContext, name: str) -> None:
    context.require_gm("reveal a monster")
    if waiting := _waiting_meant(context, name):
        among, find_one = waiting, _waiting_monster
    else:
        context.require_encounter()
        among, find_one = context.table.fighters, lookup.fighter
    hidden = [creature for creature in among if creature.hidden]
    kin = matches(name, hidden, attrgetter("name"))
    if not naming.is_one_family(kin):
        kin = groups.find(context, name, hidden, find_one) if hidden else []
    if not kin or not all(each.hidden for each in kin):
        raise Refused("Nobody of that name is hidden. /encounter show lists the fight.")
    turns.reveal(context.table, *kin)


async def resume(context: PlayContext, name: str | None) -> Outcome:
    """Carry on with the fight here, or bring here one that was imported or is elsewhere."""
    context.require_gm("resume a fight")
    if context.encounter is None:
        await relocating.move_fight_here(context, await _find_waiting(context, name))
    elif not context.encounter.paused:
        raise Refused("The fight here is not paused. See it with /encounter show.")
    return deadlines.resume(context)


async def others(context: PlayContext) -> dict[str, Encounter]:
    """Return the campaign's fights that are not here, each under a distinct name."""
    every = (await context.records.read(Encounter)).values()
    elsewhere = (fight for fight in every if fight.channel_id != context.caller.channel_id)
    return lookup.distinctly_named(elsewhere, attrgetter("name"))


def end(context: PlayContext) -> None:
    context.require_gm("end the fight")
    encounter = context.require_encounter()
    choices.settle(context.table)
    context.record(FightEnded(encounter.name, encounter.fight.round))
    fights.end(context.table)


async def _find_waiting(context: PlayContext, name: str | None) -> Encounter:
    named = await others(context)
    if name is None:
        named = {n: e for n, e in named.items() if not e.channel_id or e.paused == "unreachable"}
        if not named:
            raise Refused("No fight is waiting. Open one with /encounter start, or name one.")
        if len(named) > 1:
            raise Refused(f"Several fights are waiting. Name one: {', '.join(named)}.")
        [(name, fight)] = named.items()
        there, here = fight.channel_id, context.caller.channel_id
        if there and context.shared([there, here]) == {here}:
            raise Refused(
                f"“{name}” may be in a channel that some players cannot see. "
                f"To show it to them here, use /encounter resume name:{name}."
            )
    return named[pick(name, named, "fight")]


def _waiting_meant(context: PlayContext, typed: str) -> list[AnyCreature]:
    """List the monsters that wait on the map, unless there is a fight and none has this name."""
    waiting = positions.waiting(context.table)
    is_named = any(fold(monster.name) == fold(typed) for monster in waiting)
    return waiting if is_named or not context.encounter else []


def _waiting_monster(context: PlayContext, typed: str) -> AnyCreature:
    return pick(typed, positions.waiting(context.table), "monster on the map", attrgetter("name"))


def _side(context: PlayContext, typed: str | None) -> str:
    side = FOES if typed is None else label(typed, "side")
    known = (PARTY, FOES, *(each.side for each in context.table.fighters))
    return next((each for each in known if fold(each) == fold(side)), side)
