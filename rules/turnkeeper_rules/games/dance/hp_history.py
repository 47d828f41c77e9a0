"""The changes of HP since a fumble, and what they come to without it."""

from collections.abc import Sequence
from typing import NamedTuple

from turnkeeper_rules.core.model.frozen import replace

from .sheet import Fumble, HpChange, Sheet

_OPEN_FUMBLES = 10
_MOST_CHANGES = 100


def noted(old: Sheet, new: Sheet, amount: int = 0, set_to: int | None = None) -> Sheet:
    """Return `new` with this change in its history, if a fumble is open."""
    if not old.fumbles:
        return new
    change = _change(old, new, amount, set_to)
    if len(old.hp_changes) < _MOST_CHANGES:
        return replace(new, hp_changes=(*old.hp_changes, change))
    return _keeping(new, old.fumbles[1:], (*old.hp_changes, change))


def with_fumble(old: Sheet, new: Sheet, fumble: Fumble) -> Sheet:
    """Return `new`, which has taken a fumble's damage, with that fumble open."""
    change = replace(_change(old, new, -fumble.damage), fumble=fumble.number)
    fumbles = (*new.fumbles, fumble)[-_OPEN_FUMBLES:]
    return _keeping(replace(new, fumbled=fumble.number), fumbles, (*old.hp_changes, change))


class Mended(NamedTuple):
    """A sheet as if a fumble had never been, and what its HP since then come to."""

    sheet: Sheet
    broke: bool
    """They were at some time low enough to demoralize it."""
    would_break: bool
    """They would have been so without the fumble."""
    would_fall: bool
    """They would have reached 0 without it."""


def without_fumble(sheet: Sheet, fumble: Fumble) -> Mended:
    changes = _complete(sheet, fumble)
    at = next(index for index, each in enumerate(changes) if each.fumble == fumble.number)
    hp, replayed = changes[at].before, []
    for each in changes[at + 1 :]:
        replayed.append(replace(each, before=hp))
        hp = _after(replayed[-1])
    hp = min(hp, sheet.max_hp)
    uncapped = sheet.uncapped_hp if hp == sheet.hp else None
    others = [each for each in sheet.fumbles if each != fumble]
    mended = replace(sheet, hp=hp, uncapped_hp=uncapped)
    mended = _keeping(mended, others, (*changes[:at], *replayed))
    would_fall = any(_after(change) == 0 for change in (*changes[:at], *replayed))
    return Mended(
        mended, _lost_nerve(changes[at:], sheet), _lost_nerve(replayed, mended), would_fall
    )


def breaks_nerve(hp: int, emotional_damage: int) -> bool:
    return 0 < 2 * hp <= emotional_damage


def _change(old: Sheet, new: Sheet, amount: int, set_to: int | None = None) -> HpChange:
    return HpChange(
        before=old.hp,
        amount=amount,
        set_to=set_to,
        old_max=old.max_hp,
        new_max=new.max_hp,
        emotional_damage=old.worst_emotional_damage,
    )


def _after(change: HpChange) -> int:
    if change.set_to is not None:
        return change.set_to
    hp = change.new_max if change.before == change.old_max else change.before
    return max(0, min(hp + change.amount, change.new_max))


def _lost_nerve(changes: Sequence[HpChange], now: Sheet) -> bool:
    moments = [
        (hp, each.emotional_damage) for each in changes for hp in (each.before, _after(each))
    ]
    return any(breaks_nerve(*each) for each in (*moments, (now.hp, now.worst_emotional_damage)))


def _complete(sheet: Sheet, fumble: Fumble) -> tuple[HpChange, ...]:
    """Return the history, with a start made up for a fumble from release 0.1.0, which kept none."""
    changes = sheet.hp_changes
    if any(each.fumble == fumble.number for each in changes):
        return changes
    before = (changes[0].before if changes else sheet.hp) + fumble.hp_lost
    start = replace(_change(sheet, sheet, -fumble.hp_lost), before=before, fumble=fumble.number)
    return start, *changes


def _keeping(sheet: Sheet, fumbles: Sequence[Fumble], changes: Sequence[HpChange]) -> Sheet:
    """Return a sheet with these fumbles open, and only the changes that they need."""
    starts = {each.fumble: index for index, each in enumerate(changes)}
    first = min((starts.get(each.number, 0) for each in fumbles), default=len(changes))
    return replace(sheet, fumbles=tuple(fumbles), hp_changes=tuple(changes[first:]))
