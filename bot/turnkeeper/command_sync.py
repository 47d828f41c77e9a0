"""Register the slash commands with Discord, unless it already has them as they are."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from turnkeeper_rules.refusal import Refused

# Discord adds fields of its own, so only these are compared. `contexts` replaces `dm_permission`.
_UNORDERED = {"channel_types", "contexts", "integration_types"}
_NESTED = {"choices", "options"}
FIELDS = {
    *_UNORDERED,
    *_NESTED,
    *("type", "name", "description", "value", "required", "autocomplete", "nsfw"),
    *("min_value", "max_value", "min_length", "max_length", "default_member_permissions"),
}

_DAILY_LIMIT_CODE, _INVALID_CODE = 30034, 50035
_DAILY_LIMIT = "It allows 200 new commands a day. Start the bot again tomorrow."
_LONGEST_WAIT_SECONDS = 15 * 60

log = logging.getLogger(__name__)


async def sync(bot: commands.AutoShardedBot) -> dict[str, int]:
    """Send the tree if it differs, and return the id of each command by its whole name.

    Refuse if Discord does, and let an outage's error through.
    """
    assert bot.application_id is not None
    ours = [each.to_dict(bot.tree) for each in bot.tree.get_commands()]
    # If the daily limit comes as a 429, discord.py would otherwise sleep for hours.
    usual, bot.http.max_ratelimit_timeout = bot.http.max_ratelimit_timeout, _LONGEST_WAIT_SECONDS
    try:
        # Not `fetch_commands`, whose objects do not give back all the fields that they were sent.
        theirs = await bot.http.get_global_commands(bot.application_id)
        if _by_name(theirs) == _by_name(ours):
            return _ids(bot, {each["name"]: int(each["id"]) for each in theirs})
        synced = await bot.tree.sync()
        log.info("Registered %s commands with Discord.", len(ours))
        return _ids(bot, {each.name: each.id for each in synced})
    except discord.RateLimited as error:
        raise Refused(
            f"Discord will take no commands for {error.retry_after / 60:,.0f} minutes. "
            "It allows 200 new commands a day. Start the bot again after that."
        ) from error
    except discord.HTTPException as error:
        if error.status >= 500 or error.status in (408, 429):
            raise
        raise Refused(f"Discord refused the bot's commands. {_cause(error)}") from error
    finally:
        bot.http.max_ratelimit_timeout = usual


async def look_up(bot: commands.AutoShardedBot) -> dict[str, int]:
    """Return the ids that another process registered. Without them, replies only lack mentions."""
    assert bot.application_id is not None
    try:
        theirs = await bot.http.get_global_commands(bot.application_id)
    except discord.HTTPException as error:
        log.warning("The commands' ids could not be read: %s", error)
        return {}
    return _ids(bot, {each["name"]: int(each["id"]) for each in theirs})


def _ids(bot: commands.AutoShardedBot, top_level: Mapping[str, int]) -> dict[str, int]:
    return {
        each.qualified_name: id
        for each in bot.tree.walk_commands()
        if isinstance(each, app_commands.Command)
        and (id := top_level.get((each.root_parent or each).name))
    }


def _by_name(listed: Iterable[Mapping[str, Any]]) -> dict[tuple[int, str], dict[str, object]]:
    return {(each["type"], each["name"]): _comparable(each) for each in listed}


def _comparable(node: Mapping[str, Any]) -> dict[str, object]:
    """Put a command, option or choice in one form, whether we wrote it or Discord did."""
    fields: dict[str, object] = {}
    for name in FIELDS & node.keys():
        value = node[name]
        if value is False or value in (None, "", []):  # Discord leaves these out, but not a 0.
            continue
        if name in _NESTED:
            fields[name] = [_comparable(each) for each in value]
        elif name in _UNORDERED:
            fields[name] = set(value)
        else:
            fields[name] = int(value) if name == "default_member_permissions" else value
    return fields


def _cause(error: discord.HTTPException) -> str:
    if error.code == _DAILY_LIMIT_CODE:
        return _DAILY_LIMIT
    if error.code == _INVALID_CODE:
        advice = (
            "It finds one invalid. Check that Guild Install and User Install are both ticked on "
            "the portal's Installation page. If they are, this is a bug in Turnkeeper."
        )
    elif isinstance(error, discord.Forbidden):
        advice = (
            "The bot lacks access. Check that the portal's Installation page gives it the scope "
            "applications.commands."
        )
    else:
        advice = "Check DISCORD_TOKEN, and the application in the developer portal."
    return f"{advice} Discord said: {error}"
