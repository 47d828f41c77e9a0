"""Use cases: undo and redo. Rows are put back from snapshots; nothing is ever replayed."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from turnkeeper.events.campaign import PlayedFor, RanFight, Rewound, Stalled
from turnkeeper.play.asks import rolling
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import Outcome
from turnkeeper.store.queries import schedule, steps
from turnkeeper.store.queries.snapshots import unpack
from turnkeeper.store.queries.steps import Step, StoredStep
from turnkeeper.store.records import Ask, Encounter, Link
from turnkeeper.store.unit_of_work import Snapshot
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat.turns import Revealed
from turnkeeper_rules.core.dungeon.stock_events import Discovery
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.refusal import Refused

from . import log


@dataclass(frozen=True)
class Taken:
    """What an undo takes back."""

    steps: list[Step]
    """Newest first."""
    snapshots: list[Snapshot]


async def latest(context: PlayContext, count: int) -> list[Step]:
    """Return the steps that undoing `count` would take back, newest first."""
    changes = await asyncio.to_thread(_decoded, await _stored(context, count))
    _require_allowed(context, changes, count)
    return changes


async def read_ahead(context: PlayContext, count: int) -> Taken:
    """Unpack many steps for `undo`, which would take too long in its transaction."""
    return await asyncio.to_thread(_unpacked, await _stored(context, count))


async def undo(
    context: PlayContext, count: int = 1, previewed: int | None = None, ahead: Taken | None = None
) -> Outcome:
    """Take back the latest steps. `previewed` is the newest of those that the caller was shown."""
    stored = await _stored(context, count)
    taken = ahead or _unpacked(stored)
    _require_allowed(context, taken.steps, count)
    ids = [each.id for each in taken.steps]
    if previewed not in (None, ids[0]) or ids != [each.id for each in stored]:
        raise Refused("The game has moved on since that preview. Run /undo again.")
    outcome = await _rewind(context, taken.snapshots, taken.steps[::-1], redo=False)
    await schedule.cancel_notices(context.records.connection, context.channel, since=ids[-1])
    return replace(outcome, holds_autoplay=_any_played_by_bot(taken.steps))


async def redo(context: PlayContext) -> Outcome:
    last = await _last_undo(context)
    if last is None:
        raise Refused("There is nothing to redo: it works only straight after /undo.")
    if not context.is_gm and (context.me is None or last.member_id != context.me.id):
        raise Refused("That was not your undo. Ask a GM to redo it.")
    if last.privileged:
        context.require_gm("redo what a GM undid")
    outcome = await _rewind(context, last.snapshots, await log.targets_of(context, last), redo=True)
    await steps.mark(context.records.connection, [last.id], undone=True)
    following = await _last_undo(context)
    still_undone = await log.targets_of(context, following) if following else []
    return replace(outcome, holds_autoplay=_any_played_by_bot(still_undone))


async def _last_undo(context: PlayContext) -> Step | None:
    channel = context.channel
    return await steps.last_undo(
        context.records.connection, channel.campaign_id, channel.channel_id
    )


def _any_played_by_bot(among: Sequence[Step]) -> bool:
    events = (event for step in among for event in step.events)
    return any(isinstance(event, PlayedFor | RanFight | Stalled) for event in events)


async def _rewind(
    context: PlayContext, snapshots: Sequence[Snapshot], about: list[Step], *, redo: bool
) -> Outcome:
    """Write snapshots back, and mark the steps that this is `about` as undone or not."""
    had_gm, elsewhere = bool(context.gm_ids), {each.id: each for each in context.elsewhere}
    if not await context.records.restore(snapshots):
        raise Refused(
            "Something in another channel has changed the same sheet or fight since. "
            "Undo that first, or mend it by hand."
        )
    if had_gm and not context.gm_ids:
        raise Refused("That would leave the campaign without a GM. Use /campaign gm.")
    most = limits.CHARACTERS_IN_A_CAMPAIGN
    if sum(each.on_roster for each in context.characters.values()) > most:
        raise Refused(f"A campaign holds {most} characters. Make room with /character retire.")
    await _check_other_fights(context, snapshots, elsewhere)
    await steps.mark(context.records.connection, [step.id for step in about], undone=not redo)
    secret = not any(PLAYERS.is_told_of_any(step.events) for step in about)
    context.record(Rewound(len(about), redo, secret))
    rolling.ask_again(context, {each.id for each in snapshots})
    return Outcome(
        kind="redo" if redo else "undo",
        rewound=tuple(about),
        undoable=not redo,  # What a redo puts back is undone by its own snapshots.
        # A player's undo affects the deadline only if it gives back a turn or actions.
        restarts_wait=context.is_gm and bool(snapshots) and not secret,
    )


async def _check_other_fights(
    context: PlayContext, snapshots: Sequence[Snapshot], elsewhere: Mapping[str, AnyCreature]
) -> None:
    """Refuse an undo that would upset a fight in another channel."""
    restored = {each.id for each in snapshots}
    fights = (await context.records.read(Encounter)).values()
    others = [each for each in fights if each.channel_id not in (None, context.caller.channel_id)]
    if others and any(each.table == Link.table.name and not each.document for each in snapshots):
        raise Refused(
            "That would unlink a channel, and a fight may be going on there. End it first."
        )
    for id in restored & elsewhere.keys() & context.characters.keys():
        was, character = elsewhere[id], context.characters[id]
        if character.encounter_id not in restored and _own(character.creature) != _own(was):
            raise Refused(f"{was.name} is now in another channel's fight. Mend it there by hand.")
    for sent_back in (each for each in others if each.id in restored):
        deadlines.restart_elsewhere(context, sent_back)
    for ask in context.records.all(Ask).values():
        if ask.id in restored and ask.channel_id != context.caller.channel_id:
            deadlines.restart_elsewhere(context, ask)


def _own(creature: AnyCreature) -> AnyCreature:
    """Leave out what any channel may change: who plays it, and what a concentration holds."""
    borne = tuple(held for held in creature.conditions if not (held.cause and held.cause.held))
    return replace(creature, player=None, orders=None, conditions=borne)


async def _stored(context: PlayContext, count: int) -> Sequence[StoredStep]:
    connection, channel = context.records.connection, context.channel
    return await steps.latest_changes(connection, channel.campaign_id, channel.channel_id, count)


def _decoded(stored: Sequence[StoredStep]) -> list[Step]:
    return [steps.decode(each) for each in stored]


def _unpacked(stored: Sequence[StoredStep]) -> Taken:
    return Taken(_decoded(stored), _merged(unpack(each.packed) for each in stored))


def _merged(newest_first: Iterable[Sequence[Snapshot]]) -> list[Snapshot]:
    """Return one snapshot for each row, from before the oldest step to after the newest."""
    merged: dict[str, Snapshot] = {}
    for of_one_step in newest_first:
        for each in of_one_step:
            later = merged.get(each.id)
            # If another channel wrote the row in between, keep a revision that cannot match.
            intact = later is not None and later.revision == each.left_at
            merged[each.id] = (
                replace(each, left_at=later.left_at if intact else "") if later else each
            )
    return list(merged.values())


def _require_allowed(context: PlayContext, changes: Sequence[Step], count: int) -> None:
    if not context.is_gm:
        for step in changes:
            _require_own(context, step)
    if not changes:
        raise Refused("There is nothing to undo in this channel.")
    if (possible := len(steps.undo_ends(changes))) < count:
        raise Refused(f"Only {counted(possible, 'step')} can be undone here. Ask for fewer.")


def _require_own(context: PlayContext, step: Step) -> None:
    if context.me is None or step.member_id != context.me.id:
        raise Refused("Players can take back only their own latest change. Ask a GM to undo it.")
    if step.privileged:
        context.require_gm("take back what was done with a GM's rights")
    if any(isinstance(each, Revealed) for each in step.events):
        raise Refused("That revealed a monster, so only a GM can take it back.")
    if any(isinstance(event, Discovery) for event in step.events):
        raise Refused("That uncovered a secret, so only a GM can take it back.")
    if step.faces:
        raise Refused("That rolled dice, so only a GM can take it back.")
