"""Finding a group: a list (`Ada, Pip`), a family (`Goblins`), a side (`foes`) or an area.

A whole name wins over a group. Only those whom the caller may see are ever looked at.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import naming, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import areas
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.map.squares import as_block
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import FOES, PARTY, AnyCreature
from turnkeeper_rules.core.parsing.names import family, fold, matches
from turnkeeper_rules.core.parsing.plurals import all_of, singular
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused, Unclear

from . import lookup
from .context import PlayContext

FindOne = Callable[[PlayContext, str], AnyCreature]

_SEPARATOR = re.compile(r"[,;&、，]|\sand\s", re.I)
_ALL = re.compile(r"^(?:(?:all|every|each|both)(?: of)? )?(?:the )?")
_SIZE = re.compile(r" \([0-9]+\)$")  # As a suggestion shows it, if that is pasted.
_NUMBERS = re.compile(r"(?:(?P<kind>.+?) )?(?P<first>[0-9]{1,3})(?: ?[-–] ?(?P<last>[0-9]{1,3}))?")
_CAPTIVES = "captives"
_EVERYONE = ("all", "everyone", "everybody")


def targets(context: PlayContext, typed: str, *, with_dead: bool = False) -> list[AnyCreature]:
    """Find creatures to act on, in the order named. A family or a side leaves out its dead."""
    among = [each for each in lookup.present(context) if with_dead or not each.has(DEAD)]
    return find(context, typed, among, lookup.target)


def aim(context: PlayContext, typed: str, area: Area) -> Square | None:
    """Find the square at which to aim an area, if a place was named and not its targets."""
    if not _is_area(context, typed):
        return None
    return areas.aim_of(context.table, context.viewer, typed, area, partial(lookup.target, context))


def is_group(context: PlayContext, typed: str) -> bool:
    """Check whether a text names a place, or several creatures."""
    with suppress(Refused):
        return _is_area(context, typed) or len(targets(context, typed)) > 1
    return False


def fighters(context: PlayContext, typed: str) -> list[AnyCreature]:
    """Find members of this channel's fight."""
    context.require_encounter()
    among = list(filter(context.viewer.sees, context.table.fighters))
    return find(context, typed, among, lookup.fighter)


def controlled(
    context: PlayContext, typed: str | None, among: Sequence[AnyCreature] | None = None
) -> list[AnyCreature]:
    """Find those whom the caller names in “as”, up or not. A bare family name is those up."""
    if typed is None:
        return [lookup.actor(context, None)]
    if (mob := lookup.mob(context, typed)) and _is_bare(typed, mob[0]):
        return mob
    mine = lookup.controlled(context) if among is None else among
    return find(context, typed, [each for each in mine if not each.has(DEAD)], lookup.actor)


def actors(
    context: PlayContext, typed: str | None, *, with_hidden: bool = False
) -> list[AnyCreature]:
    """As `controlled`, but of a family or a side, only those who are up if any are."""
    if typed is None:
        return [lookup.actor(context, None)]
    if mob := lookup.mob(context, typed, with_hidden=with_hidden):
        return mob
    group = controlled(context, typed)
    if _SEPARATOR.search(typed):
        return group
    group = [each for each in group if turns.is_up(context.table, each)] or group
    return [each for each in group if with_hidden or not each.hidden] or group


def find(
    context: PlayContext, typed: str, among: Sequence[AnyCreature], find_one: FindOne
) -> list[AnyCreature]:
    """Find a group among these creatures. A part that is no group goes to `find_one`."""
    is_name = matches(typed, (each.name for each in lookup.known(context)))
    parts = [typed] if is_name else list(_listed(typed, among))
    found = (each for part in parts or [typed] for each in _part(context, part, among, find_one))
    return list({each.id: each for each in found}.values())


def named(context: PlayContext, among: Sequence[AnyCreature]) -> dict[str, int]:
    """Return the name and size of each group of two or more, to suggest."""
    families = defaultdict[str, list[AnyCreature]](list)
    for each in among:
        families[naming.family_of(each)].append(each)
    names = (
        *(all_of(naming.given_name(kin[0])) for kin in families.values() if len(kin) > 1),
        *dict.fromkeys(each.side for each in among),
    )
    return {name: size for name in names if (size := len(_members(context, name, among))) > 1}


def is_reserved(context: PlayContext, name: str) -> bool:
    """Check whether a name already means a side, everyone, the captives, the pile or an area."""
    text = fold(name)
    # These have a meaning in the “as” of /item, and in the target of standing orders.
    if re.fullmatch(
        r"(the )?(pile( at .+)?|(next|nearest)( foe)?|any(one)?|next .*standing)", text
    ):
        return True
    sides = (fold(each.side) for each in context.table.fighters if context.viewer.sees(each))
    if _ALL.sub("", text) in (PARTY, FOES, _CAPTIVES, *_EVERYONE, *sides):
        return True
    block = as_block(text)
    # With a space it is as likely one of a family, such as Al 2.
    is_square = block and " " not in text and max(map(max, block.corners)) < limits.MAP_SIDE
    return bool(is_square) or (block is None and areas.is_area(context.table, text))


def _listed(typed: str, among: Sequence[AnyCreature]) -> Iterator[str]:
    """Yield each part of a list. `Goblin 1, 3-5` is how the tracker writes a crowd."""
    kind, names = "", {fold(each.name): each.name for each in among}
    for part in filter(None, map(str.strip, _SEPARATOR.split(typed))):
        found = _NUMBERS.fullmatch(part)
        if not found or fold(part) in names or not (kind := found["kind"] or kind):
            kind = family(part)
            yield part
            continue
        first, last = int(found["first"]), int(found["last"] or found["first"])
        for number in range(min(first, last), max(first, last) + 1):
            unnumbered = names.get(fold(kind)) if number == 1 else None
            yield names.get(fold(f"{kind} {number}")) or unnumbered or f"{kind} {number}"


def _part(
    context: PlayContext, typed: str, among: Sequence[AnyCreature], find_one: FindOne
) -> list[AnyCreature]:
    known = lookup.known(context)
    if any(fold(each.name) == fold(typed) for each in known):
        return [find_one(context, typed)]
    if _is_area(context, typed):
        return _in_area(context, typed, among)
    if members := _members(context, typed, among):
        return members
    is_group = _members(context, typed, known) or fold(typed) in (PARTY, FOES)
    if is_group and not matches(typed, (each.name for each in known)):
        raise Refused(f"There is nobody in {quote(typed)} to do that for.")
    _ask_about_family(context, typed, among)
    return [find_one(context, typed)]


def _is_area(context: PlayContext, typed: str) -> bool:
    if not areas.is_area(context.table, typed):
        return False
    return not matches(typed, (each.name for each in lookup.known(context)))


def _in_area(context: PlayContext, typed: str, among: Sequence[AnyCreature]) -> list[AnyCreature]:
    there = areas.those_in(context.table, context.viewer, typed, partial(lookup.target, context))
    ids = {each.id for each in among}
    if found := [each for each in there if each.id in ids]:
        return found
    raise Refused(f"There is nobody in the area {quote(typed)} to do that for.")


def _members(context: PlayContext, typed: str, among: Sequence[AnyCreature]) -> list[AnyCreature]:
    """Return a side, a family, the captives, or those of the party at a place.

    While some of a side are in the fight, it means those.
    """
    text = _SIZE.sub("", fold(typed))
    name = _ALL.sub("", text)
    table, gear = context.table, context.rules.gear
    on_side = (each for each in among if fold(each.side) == name or text in _EVERYONE)
    if side := [each for each in on_side if not table.is_captive(each)]:
        return [each for each in side if table.has_joined(each)] or side
    if kin := [each for each in among if singular(naming.family_of(each)) == singular(name)]:
        return [] if _is_bare(text, kin[0]) else kin
    if name == _CAPTIVES:
        return [*filter(table.is_captive, among)]
    if gear is None or matches(typed, among, lambda each: each.name):
        return []
    party = (each for each in among if each.side == PARTY)
    return [each for each in party if _ALL.sub("", fold(gear.place_of(each))) == name]


def _is_bare(typed: str, member: AnyCreature) -> bool:
    """Check for a family's name in the singular, or the start of it."""
    return naming.family_of(member).startswith(fold(typed))


def _ask_about_family(context: PlayContext, typed: str, among: Sequence[AnyCreature]) -> None:
    kin = lookup.prefer_fighters(context, matches(typed, among, lambda each: each.name))
    if len(kin) > 1 and naming.is_one_family(kin):
        names, everyone = [each.name for each in kin], all_of(naming.given_name(kin[0]))
        message = f"{quote(typed)} could be {listing(names, 'or')}, or all of them: {everyone}."
        raise Unclear(message, (everyone, *names), typed)
