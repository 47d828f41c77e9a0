"""Changing what a character's choices hold, outside a fight."""

import zlib
from collections import Counter
from collections.abc import Sequence

from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.compendium import entries, known
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import NONE, D20Creature, D20Table, edition_on
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

from . import building
from .choosing import SCORES_PER_FEAT, Picked, names_in
from .events import answers


def given_of(table: D20Table, creature: D20Creature) -> Stats:
    """Return what a character is built from, or refuse if that cannot change now."""
    if is_old_school(table) or (creature.sheet.true_form or creature.sheet).given is None:
        raise Refused(
            "The bot works out levels for the SRD's classes in the style 5e, and "
            f"{creature.name}'s sheet is written by hand. Change it with /character set."
        )
    if table.in_combat(creature):
        raise Refused(f"{creature.name} is in a fight. That has to wait until it has ended.")
    if creature.sheet.true_form or creature.sheet.given is None:
        raise Refused(f"{creature.name} is in another shape. That has to wait until it is back.")
    return creature.sheet.given


def key_of(choice: str) -> str:
    """Return a form of a choice's name that is short enough for a control's id."""
    return f"{zlib.crc32(choice.encode()):x}"


def find(given: Stats, key: str) -> Picked:
    for picked in building.derive(given).choices:
        if key_of(picked.name) == key:
            return picked
    raise Refused("The sheet no longer has that choice. See /character choices.")


def feats_of(given: Stats, picked: Picked) -> list[str]:
    return [name for name in names_in(given, "features") if name in picked.choice.feats]


def held(given: Stats, picked: Picked) -> list[str]:
    return [*picked.names, *feats_of(given, picked)]


def others(given: Stats, picked: Picked) -> list[str]:
    """List what a choice could take besides what it holds. The highest spells come first."""
    edition = edition_on(given)
    if picked.choice.picks == "scores":
        feats = (name for name in picked.choice.feats if name not in feats_of(given, picked))
        return [*picked.options, *(n for n in feats if entries.find("feature", n, edition))]
    alike = (p for p in building.derive(given).choices if p.choice.picks == picked.choice.picks)
    taken = {name for other in alike for name in other.names}
    names = [name for name in picked.options if name not in taken]
    if picked.choice.picks == "spells":
        names.sort(key=lambda name: -(entries.every("spell", edition)[name].level or 0))
    return names


def settled(picked: Picked) -> list[str]:
    """Return the answers that a later level leaves alone.

    A default spell stays a default, since that is what keeps it prepared or unprepared.
    """
    return [*picked.given] if picked.choice.picks == "spells" else picked.names


def fill(
    table: D20Table, creature: D20Creature, key: str, kept: int, room: int, names: Sequence[str]
) -> None:
    """Answer what the latest level has added to a choice. Suggestions take any room left."""
    given = given_of(table, creature)
    picked = find(given, key)
    earlier = settled(picked)[:kept]
    if picked.choice.picks == "scores":
        feats = feats_of(given, picked)
        feats = feats[: len(feats) - (kept + room - picked.room) // SCORES_PER_FEAT]
        if len(names) == 1 and names[0] in ABILITIES:
            names = [*names] * min(room, picked.choice.most or room)
        if sum(map(_points, names)) > room:
            raise Refused("A feat takes the place of both points. Pick it alone.")
        changes = _scores(given, picked, [*earlier, *feats, *names])
    else:
        offered = {*others(given, picked), *picked.names} - {*earlier}
        if gone := [name for name in names if name not in offered]:
            raise Refused(f"{gone[0]} is no longer on offer. See /character choices.")
        changes = _names(given, picked, [*earlier, *names])
    editing.set_stats(table, creature, changes)
    table.record(Remark(table.ref(creature), f"picks {answers(names)} ({picked.name}).", ""))


def swap(
    table: D20Table, creature: D20Creature, key: str, old: Sequence[str], typed: Sequence[str]
) -> None:
    """Give up some answers of a choice for others. With scores, it moves points."""
    given = given_of(table, creature)
    picked = find(given, key)
    if lost := Counter(old) - Counter(held(given, picked)):
        raise Refused(f"{creature.name} no longer has {answers(lost)}. See /character choices.")
    new = [pick(name, others(given, picked), f"option of {picked.name}") for name in typed]
    if picked.choice.picks == "scores":
        free = sum(map(_points, old))
        new = new * free if len(new) == 1 and new[0] in ABILITIES else new
        if sum(map(_points, new)) != free:
            raise Refused(
                f"That gives up {counted(free, 'point')}. Take as many. "
                f"A feat counts as {SCORES_PER_FEAT}."
            )
        rest = Counter(held(given, picked)) - Counter(old)
        changes = _scores(given, picked, [*rest.elements(), *new])
    else:
        new, room = [*dict.fromkeys(new)], len(old) + picked.room - len(picked.names)
        if not max(1, len(old)) <= len(new) <= room:
            raise Refused("Take one for each that you give up.")
        rest = Counter(settled(picked)) - Counter(old)
        changes = _names(given, picked, [*rest, *new], old)
    editing.set_stats(table, creature, changes)
    instead = f" in place of {answers(old)}" if old else ""
    said = f"takes {answers(new)}{instead} ({picked.name})."
    table.record(Remark(table.ref(creature), said, ""))


def _scores(given: Stats, picked: Picked, names: Sequence[str]) -> Stats:
    points, scores = [name for name in names if name in ABILITIES], building.derive(given).stats
    for name, gain in (Counter(points) - Counter(picked.names)).items():
        if int(scores[name]) + gain > (highest := picked.choice.highest):
            raise Refused(
                f"{ABILITIES[name]} is {scores[name]}, and stops at {highest}. Pick another."
            )
        if picked.choice.most and points.count(name) > picked.choice.most:
            raise Refused(f"This adds at most {picked.choice.most} to a score. Pick another.")
    features = {
        name: terms
        for name, terms in known.listed(given.get("features"))
        if name not in picked.choice.feats
    } | {name: "" for name in names if name not in ABILITIES}
    typed = {
        name: max(1, int(given[name]) + points.count(name) - picked.names.count(name))
        for name in ABILITIES
        if name in given
    }
    answer = building.answer(given, picked.name, points)
    return {**answer, **typed, "features": known.joined(features) or NONE}


def _names(given: Stats, picked: Picked, names: Sequence[str], old: Sequence[str] = ()) -> Stats:
    """A spell that is given up is listed as one to go without, or it would return as a default."""
    declined = (*names_in(given, "without"), *(old if picked.choice.picks == "spells" else ()))
    without = ", ".join(name for name in dict.fromkeys(declined) if name not in names)
    return {**building.answer(given, picked.name, names), "without": without or NONE}


def _points(name: str) -> int:
    return 1 if name in ABILITIES else SCORES_PER_FEAT
