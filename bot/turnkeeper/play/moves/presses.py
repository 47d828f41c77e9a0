"""Use cases behind a move's button, which may be pressed twice, late or by the wrong person."""

import zlib
from typing import NamedTuple

from turnkeeper.play.combat import buttons
from turnkeeper.play.combat.acting import begin_action
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import catalog
from .move import Move, Verdict


class Press(NamedTuple):
    """What the id of a move's button or form holds."""

    token: str
    stamps: str
    """The `stamp` of each creature that it is for, with dots between."""
    move: str
    actor: str = ""
    """Empty for whichever of the presser's creatures can make the move."""
    target: str = ""
    """A form may put several here, with commas between."""


def stamp(table: AnyTable, actor: AnyCreature) -> str:
    """Return a checksum that changes when this creature, or another of its player's, acts.

    So a second press does nothing, while others who share the turn can still use the same button.
    """
    fight = turns.begun_fight(table)
    alike = (c for c in turns.up(table) if (c.player, c.hidden) == (actor.player, actor.hidden))
    state = actor.player, [(each.id, fight.spent[each.id]) for each in alike]
    text = repr(state if turns.may_act(table, actor) else fight.used.get(actor.id))
    return f"{zlib.crc32(text.encode()) >> 8:x}"


def find(context: PlayContext, press: Press) -> tuple[AnyCreature, Move]:
    """Return who would make which move, or refuse."""
    buttons.require_turn(context, press.token)
    table, actors = context.table, buttons.actors(context, press.actor)
    # Acting reveals a creature, so a button that names nobody is never for a hidden one.
    actors = [each for each in actors if press.actor or not each.hidden]
    actors = [each for each in actors if stamp(table, each) in press.stamps.split(".")]
    if not actors:
        raise Refused("That button has been used, or is someone else's. Use the newest message.")
    moves = [
        (actor, move)
        for actor in actors
        for move in catalog.every(table, actor)
        if move.key == press.move
    ]
    # Of a group that shares a turn, one who has yet to act goes before one who would go over.
    going_over = []
    for actor, move in moves:
        verdict = move.verdict(table, actor)
        if verdict is Verdict.WORKS:
            return actor, move
        if verdict is Verdict.GOES_OVER:
            going_over.append((actor, move))
    if going_over:
        return going_over[0]
    reasons = (move.why_impossible(table, actor) for actor, move in moves)
    reason = next(filter(None, reasons), "That cannot be done now.")
    raise Refused(f"{reason} “More…” lists what you can do.")


def make(context: PlayContext, press: Press, text: str = "", say: str | None = None) -> None:
    actor, move = find(context, press)
    if move.area:  # A form that was opened before the action had one.
        raise Refused("That has an area, and so is aimed first. Press “More…” for it.")
    targets = [lookup.by_id(context, id) for id in press.target.split(",") if id]
    for target in (target for target in targets if target not in (move.targets or ())):
        raise Refused(f"{target.name} is no longer a target for that. Use the newest message.")
    if len(targets) > (move.most_targets or 1) or bool(targets) != (move.targets is not None):
        raise Refused("That action has changed. Use the newest message.")
    begin_action(context, [actor], say)
    move.apply(context.table, actor, targets, text)
