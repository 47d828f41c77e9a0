"""The use case behind Start fight, which may be pressed twice, or months late."""

from collections.abc import Callable

from turnkeeper.play.campaign import bestiary
from turnkeeper.play.combat import encounters
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.map.placing import Spot
from turnkeeper.store.queries import steps
from turnkeeper_rules.core.random_tables.events import RandomTableRolled, RolledMonstersAdded
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused


async def start(context: PlayContext, roll_id: str) -> None:
    """Add a roll's monsters to the fight here, opening one if need be."""
    context.require_gm("start a fight")
    await add_monsters(context, await _unused_roll(context, roll_id))


async def add_monsters(
    context: PlayContext, rolled: RandomTableRolled, spot: Callable[[], Spot | None] = lambda: None
) -> None:
    """Add each group of a roll, at the `spot` that is then free."""
    entries = await bestiary.entries(context)
    if gone := [each.name for each in rolled.monsters if not entries.spelled(each.name)]:
        raise Refused(f"The bestiary no longer has {listing(gone, 'or')}. Use /bestiary save.")
    if context.encounter is None:
        encounters.start(context, None)  # The table's name could give something away.
    for each in rolled.monsters:
        stats = entries[entries.spelled(each.name) or each.name]
        orders = await bestiary.orders_of(context, each.name)
        encounters.add(
            context, each.name, stats, each.count, None, False, spot=spot(), orders=orders
        )
    context.record(RolledMonstersAdded(rolled.id))


async def _unused_roll(context: PlayContext, roll_id: str) -> RandomTableRolled:
    connection, here = context.records.connection, context.channel
    found = await steps.mentioning(connection, here.campaign_id, here.channel_id, roll_id)
    events = [event for step in found if not step.undone for event in step.events]
    if RolledMonstersAdded(roll_id) in events:
        raise Refused("Those monsters have been added already. /encounter add brings more.")
    for event in events:
        if isinstance(event, RandomTableRolled) and event.id == roll_id:
            return event
    raise Refused("That roll was undone, or belongs to another campaign. Use /table roll.")
