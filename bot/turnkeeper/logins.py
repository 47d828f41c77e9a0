"""Stay under Discord's daily limit on logins. A bot that reaches it has its token reset."""

import asyncio
import logging
from math import ceil

import discord

from turnkeeper_rules.refusal import Refused

# For shards that lose their sessions later, and for other processes that start at the same time.
_RESERVED_SHARE = 0.1

log = logging.getLogger(__name__)


async def wait_for_enough(bot: discord.AutoShardedClient) -> None:
    """Return once each of the bot's shards can log in, with some logins left over."""
    needed = len(bot.shard_ids or range(bot.shard_count or 1))
    while True:
        limit = await bot.fetch_session_start_limits()
        if needed >= limit.total:
            raise Refused(
                f"Discord allows this bot {limit.total:,} logins a day, and each of its "
                f"{needed:,} shards takes one. Lower SHARD_COUNT."
            )
        if limit.remaining >= min(needed + limit.total * _RESERVED_SHARE, limit.total):
            return
        seconds = max(limit.reset_after / 1000, 1)
        log.warning(
            f"The bot has {limit.remaining:,} of its {limit.total:,} logins left for the day, and "
            f"Discord resets the token if they run out. Waiting {ceil(seconds / 60):,} minutes "
            "for more. Look in the earlier log for why it restarts so often."
        )
        await asyncio.sleep(seconds)
