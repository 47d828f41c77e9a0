"""Whose turns the bot plays, and whether it runs the fight. Nothing here changes anything."""

from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.options import MONSTERS
from turnkeeper_rules.core.model.state import AnyCreature

AWAY, LATE, GMS_CALL = "away", "the deadline passed", "the GM's call"
ITS_TURN = "its turn came"


def runs_fights(context: PlayContext) -> bool:
    """Check whether fights here begin and end by themselves."""
    return context.table.option(MONSTERS) != "gm"


def is_held(context: PlayContext) -> bool:
    """Check whether an undo has left what comes next to the GM."""
    return context.timer is not None and context.timer.held


def may_play(context: PlayContext) -> bool:
    encounter = context.encounter
    if encounter is None or context.timer is None:
        return False
    return not (encounter.paused or encounter.taken_over or is_held(context))


def why_now(context: PlayContext, creature: AnyCreature) -> str | None:
    """Return why the bot takes an awaited creature's turn or question at once, if it does."""
    table, orders = context.table, creature.orders
    owner = context.members.get(creature.player or "") if context.user_of(creature) else None
    is_automatic = creature.true_side or (orders and orders.when != "deadline")
    if is_automatic and not (table.pause and owner):
        return ITS_TURN
    if owner and owner.is_away(context.caller.now):
        return AWAY
    if context.player_of(creature):
        return None
    is_decided = table.fight is not None and table.fight.decided and table.fight.contested
    is_nobodys = not (owner or _awaits_claim(context, creature))
    if is_nobodys and (table.option(MONSTERS) == "auto" or (is_decided and runs_fights(context))):
        return ITS_TURN
    handed_over = context.timer and context.timer.handed_over
    if handed_over == "asked":
        return GMS_CALL
    return LATE if handed_over == "late" and has_deadline(context, creature) else None


def _awaits_claim(context: PlayContext, creature: AnyCreature) -> bool:
    """Check for an imported character whose player has yet to take it back. It is no monster."""
    character = context.characters.get(creature.id)
    return character is not None and character.claimant is not None


def has_deadline(context: PlayContext, creature: AnyCreature) -> bool:
    """Check whether the bot plays one of the GM's creatures once the GM is late."""
    if context.player_of(creature) or is_held(context):
        return False
    return creature.orders is not None or context.table.option(MONSTERS) == "deadline"


def up_for_gm(context: PlayContext) -> list[AnyCreature]:
    return [creature for creature in turns.up(context.table) if not context.player_of(creature)]
