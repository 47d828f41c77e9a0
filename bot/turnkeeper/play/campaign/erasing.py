"""Erasing campaigns. A long log goes in batches, so that other tables play on meanwhile."""

from functools import partial

from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store.queries import unfinished
from turnkeeper.store.shards import Shards


async def erase(pipeline: Pipeline, campaign_id: str) -> None:
    await pipeline.writer.write(partial(unfinished.begin_deletion, campaign_id=campaign_id))
    await finish(pipeline, campaign_id)


async def finish(pipeline: Pipeline, campaign_id: str) -> None:
    """Erase what is left of a campaign that nobody can see any more."""
    while await pipeline.writer.write(partial(unfinished.erase_some, campaign_id=campaign_id)):
        pass


async def give_up_imports(pipeline: Pipeline, among: Shards | str) -> None:
    """Give up the import of a campaign or, at the start, all that a crash has cut short."""
    await pipeline.writer.write(partial(unfinished.give_up_imports, among=among))


async def erase_more(pipeline: Pipeline, shards: Shards) -> bool:
    """Erase one batch of a deletion that was interrupted. Return False if there is none."""
    async with pipeline.database.reading() as connection:
        left = await unfinished.deletions(connection, shards)
    if left:
        await pipeline.writer.write(partial(unfinished.erase_some, campaign_id=left[0]))
    return bool(left)
