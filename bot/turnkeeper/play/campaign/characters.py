"""Use cases: characters, their sheets and who plays them."""

import zlib
from collections.abc import Mapping
from dataclasses import replace

from turnkeeper.events.campaign import CharacterMade
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.people import newcomers, portraits
from turnkeeper.store import tables
from turnkeeper.store.records import Character, Encounter, Member, new_id
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import naming
from turnkeeper_rules.core.combat.conditions import SURRENDERED
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.events import GM
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.markup import plain
from turnkeeper_rules.refusal import Refused

_CHANNELS_REMEMBERED = 50


def check_new(context: PlayContext, name: str) -> str:
    """Return the cleaned name for a new character, or refuse if it is taken or there is no room."""
    name = clean(name)
    newcomers.require_usable(context, name)
    if (
        sum(each.on_roster for each in context.characters.values())
        >= limits.CHARACTERS_IN_A_CAMPAIGN
    ):
        raise Refused(
            f"A campaign holds {limits.CHARACTERS_IN_A_CAMPAIGN} characters. "
            "Make room with /character retire."
        )
    known = (*context.roster, *(each for each in context.offstage if not each.is_monster))
    if any(fold(each.name) == fold(name) for each in known if not each.hidden):
        raise Refused(f"The name {name} is taken in this campaign. Choose another.")
    return name


async def reserve_name(context: PlayContext, name: str, keeper: str | None = None) -> str:
    """As `check_new`, and number any monster of that name, in whichever fight it is.

    `keeper` is the id of a monster that is becoming the character.
    """
    name = check_new(context, name)
    await displace_monsters(context, name, keeper)
    return name


async def displace_monsters(context: PlayContext, name: str, keeper: str | None) -> None:
    """Rename the monsters, and anyone offstage, whose name the character `keeper` is taking."""
    await context.records.read(Character, tables.characters.c.encounter_id.is_not(None))
    table, here = context.table, context.encounter and context.encounter.id
    fights = {
        each.encounter_id or ""
        for each in context.characters.values()
        if fold(each.creature.name) == fold(name)
        if each.encounter_id or not table.is_known(each)
        # A hidden monster elsewhere can wait until it is revealed. If this step changed it, a
        # refused /undo could later give it away.
        if each.encounter_id == here or each.on_roster or not each.creature.hidden
    }
    for fight in sorted(fights, key=lambda each: (each == here, each)):
        among = [c for c in context.characters.values() if c.on_roster or c.encounter_id == fight]
        told = len(table.events)
        naming.make_room(table, name, [each.creature for each in among], keeper)
        if fight != here and not await _is_in_the_open(context, fight):
            renamed, table.events[told:] = GM.describe(table.events[told:]), []
            for line in renamed:
                context.announce(f"In another channel: {plain(line)}", gm_only=True)


async def _is_in_the_open(context: PlayContext, fight_id: str) -> bool:
    fights = await context.records.read(Encounter, tables.encounters.c.id == fight_id)
    channel_id = fights[fight_id].channel_id if fight_id in fights else None
    return channel_id is not None and bool(context.shared([channel_id]))


async def create(context: PlayContext, name: str, stats: str) -> None:
    parsed = context.rules.stats.parse_typed(stats, context.table.options)
    _check_overrides(context, {}, parsed)
    creature = make(context, await reserve_name(context, name), parsed)
    # Dice among the stats have been rolled by now.
    made = context.rules.stats_of(creature)
    shown = context.rules.stats.summary({stat: made.get(stat, v) for stat, v in parsed.items()})
    chosen = tuple(context.rules.chosen_for(creature))
    context.record(CharacterMade(context.table.ref(creature), shown, chosen))
    context.rules.after_making(context.table, creature)


def stats_in(context: PlayContext, form: Mapping[str, str]) -> str:
    """Return the stats of a new character's form: those of any menus, and then those typed."""
    menus, typed = context.rules.character_menus(context.table.options), form.get("stats", "")
    picks = {label: form[label] for label in menus if form.get(label)}
    if menus and not (picks or typed.strip()):
        raise Refused("Pick from the menus, or give the stats.")
    return f"{context.rules.stats_picked(picks)}\n{typed}" if picks else typed


def make(context: PlayContext, name: str, stats: Stats) -> AnyCreature:
    """Put a new character of the caller's on the roster, under a name from `reserve_name`."""
    return sheets.create(context.table, new_id(), name, stats, player=_me(context).id)


def readable(context: PlayContext, name: str | None) -> AnyCreature:
    """Find a creature whose sheet the caller may see. It has notes only for its player or a GM."""
    if name is None:
        up = lookup.whose_turn(context)
        return up[0] if len(up) == 1 else lookup.own_character(context)
    creature = anyone(context, name)
    if not context.can_watch(creature):
        raise Refused(f"{creature.name} is in a channel that you cannot see. Look again later.")
    if not context.viewer.sees_stats(context.table.ref(creature)):
        raise Refused(f"Only the GM can see {creature.name}'s sheet. Try /encounter show.")
    return creature if context.controls(creature) else replace(creature, notes="")


def edit(context: PlayContext, name: str | None, stats: str) -> None:
    _edit(context, lookup.actor(context, name), stats)


def edit_from_form(context: PlayContext, creature_id: str, stats: str, shown: str) -> None:
    """Change stats. `shown` is the `fingerprint` of the sheet that the form was filled in from."""
    creature = lookup.actor_by_id(context, creature_id)
    if shown != fingerprint(context, creature):
        raise Refused(f"{creature.name}'s sheet changed while the form was open. Open it again.")
    _edit(context, creature, stats, is_whole=True)


def _edit(
    context: PlayContext, creature: AnyCreature, stats: str, *, is_whole: bool = False
) -> None:
    before = context.rules.stats_of(creature)
    parsed = context.rules.stats.parse_typed(stats, context.table.options, before)
    if is_whole:
        parsed = {**context.rules.stats.removed([n for n in before if n not in parsed]), **parsed}
    _check_overrides(context, before, parsed)
    sheets.edit(context.table, creature, parsed)


def _check_overrides(context: PlayContext, before: Stats, given: Stats) -> None:
    """Refuse a player any change to the stats that are the GM's to set."""
    for stat, value in context.rules.stats.overrides(before).items():
        if given.get(stat, value) != value and not context.is_gm:
            raise Refused(
                f"Only a GM can set {stat}. Leave it as it is, and the game works it out."
            )


def fingerprint(context: PlayContext, creature: AnyCreature) -> str:
    """Return a checksum of the stats, to tell whether they changed while a form was open."""
    return f"{zlib.crc32(context.rules.stats.write(context.rules.stats_of(creature)).encode()):x}"


def set_portrait(context: PlayContext, name: str | None, url: str | None) -> None:
    creature = lookup.actor(context, name)
    context.table.put(replace(creature, portrait=url and portraits.checked(url)))
    what = "a new portrait, which /say shows" if url else "no portrait"
    context.announce(f"{creature.name} has {what}.", context.table.ref(creature))


def use(context: PlayContext, name: str) -> None:
    is_new_here = newcomers.introduce(context, name)
    creature, me = lookup.anyone(context, name), _me(context)
    if context.owns(creature):
        others = [pair for pair in me.using.items() if pair[0] != context.caller.channel_id]
        using = dict([*others[-_CHANNELS_REMEMBERED:], (context.caller.channel_id, creature.id)])
        context.records.update(me, using=using)
    elif not is_new_here:
        raise Refused(f"{creature.name} is not yours. The GM can give it with /character assign.")
    context.announce(f"{creature.name} steps forward here.", context.table.ref(creature))


async def assign(context: PlayContext, name: str, user_id: int | None) -> None:
    context.require_gm("hand a character to a player")
    for creature in groups.find(context, name, lookup.known(context), anyone):
        await _assign(context, context.characters[creature.id].creature, user_id)


async def _assign(context: PlayContext, creature: AnyCreature, user_id: int | None) -> None:
    if creature.hidden and user_id is not None:
        raise Refused(f"{creature.name} is hidden. Show it first with /encounter reveal.")
    if user_id == context.user_of(creature) and not context.characters[creature.id].claimant:
        raise Refused(f"{creature.name} is already {'theirs' if user_id else 'run by the GM'}.")
    if user_id is not None and not context.characters[creature.id].on_roster:
        await reserve_name(context, creature.name, creature.id)
    hand_over(context, creature, None if user_id is None else await context.ensure_member(user_id))


def hand_over(context: PlayContext, creature: AnyCreature, player: Member | None) -> None:
    """Change who plays a creature, wherever it is."""
    handed = replace(creature, player=player.id if player else None, orders=None)
    character = context.characters[creature.id]
    if character.is_captive or character.map_id:
        kept = tuple(each for each in handed.conditions if each.name != SURRENDERED)
        handed = replace(handed, side=PARTY, conditions=kept)
    only_in = None if player and not player.gm else character.only_in
    context.records.update(character, creature=handed, claimant=None, map_id=None, only_in=only_in)
    to = "has a new player" if player else "is now run by the GM"
    _announce(context, handed, f"{creature.name} {to}.")


def to_retire(context: PlayContext, name: str | None) -> AnyCreature:
    """Find the character that the caller means to retire, or refuse if they could not."""
    creature = lookup.own_character(context) if name is None else anyone(context, name)
    _check_retirement(context, creature)
    return creature


def retire(context: PlayContext, creature_id: str) -> None:
    character = context.characters.get(creature_id)
    if character is None or character.retired:
        raise Refused("That character is no longer in play. See /character list.")
    creature = character.creature
    _check_retirement(context, creature)
    context.records.update(character, retired=True)
    _announce(context, creature, f"{creature.name} retires. /character return brings them back.")


def _check_retirement(context: PlayContext, creature: AnyCreature) -> None:
    if not context.owns(creature):
        context.require_gm("retire someone else's character")
    if context.characters[creature.id].encounter_id:
        raise Refused(f"{creature.name} is in a fight. The GM first uses /encounter remove.")


def anyone(context: PlayContext, typed: str) -> AnyCreature:
    """As `lookup.anyone`, but a GM also finds those who are offstage."""
    return newcomers.offstage(context, typed) or lookup.anyone(context, typed)


def _announce(context: PlayContext, creature: AnyCreature, text: str) -> None:
    is_known = context.table.is_known(context.characters[creature.id])
    context.announce(text, context.table.ref(creature), gm_only=not is_known)


def _me(context: PlayContext) -> Member:
    assert context.me is not None, "whoever takes a step is a member"
    return context.me
