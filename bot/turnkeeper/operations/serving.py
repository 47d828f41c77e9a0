"""`turnkeeper run` and `turnkeeper demo`, which go on until they are cancelled."""

import gc
import logging
import socket
from importlib.util import find_spec

import aiohttp
import discord

from turnkeeper import settings
from turnkeeper.client import Turnkeeper
from turnkeeper.play.engine import background
from turnkeeper.store.admin import check
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.refusal import Refused

from .databases import RESTORE, opened

_WHERE = (
    "Open https://discord.com/developers/applications, create or choose an application, and press "
    "Reset Token on its Bot page. Put the token in a file called .env, as DISCORD_TOKEN=..."
)
_NO_TOKEN = f"DISCORD_TOKEN is not set. {_WHERE}"
_REJECTED = f"Discord rejected DISCORD_TOKEN. {_WHERE}"
_BY_CLOSE_CODE = {
    4004: _REJECTED,
    4010: "Discord rejected the shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Raise SHARD_COUNT.",
}


async def run(*, or_demo: bool) -> None:
    given = settings.load()
    token, url = given.discord_token.get_secret_value(), given.database_url.get_secret_value()
    if not token and or_demo:
        print(f"{_NO_TOKEN}\n\nUntil then, here is the demo.\n", flush=True)
        await demo(next(iter(RULESETS)), None, open_browser=True, opening="solo")
        return
    if not token:
        raise Refused(f"{_NO_TOKEN}\nTo try the bot without one, run: turnkeeper demo")
    # These hold for the whole process, so they are not for `create_bot` to set.
    background.favour_the_event_loop()
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # We use no voice.
    async with opened(url) as database:
        await _prepare(database)
        await database.close()
        bot = Turnkeeper(
            url,
            shards=given.shards,
            commands_per_minute=given.commands_per_minute,
            counts_logins=True,
        )
        await _serve(bot, token)


async def demo(
    ruleset: str, port: int | None, *, open_browser: bool, opening: str = "fight"
) -> None:
    if find_spec("simcord") is None:
        raise Refused(
            "The demo needs its simulator of Discord. In Turnkeeper's folder, run: "
            "pip install -c constraints.txt -e '.[demo]'"
        )
    if RULESETS[ruleset].demo_foe is None:
        raise Refused(f"{RULESETS[ruleset].title} has no demo. Choose another --ruleset.")
    if port is not None:
        _require_free(port)
    for name in ("discord", "turnkeeper"):  # What they say of connecting is not true here.
        logging.getLogger(name).setLevel(logging.ERROR)
    from turnkeeper.demo import serve

    await serve(ruleset, port, open_browser, opening)


def _require_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise Refused(f"Port {port} is not free. Choose another, or leave out --port.") from None


async def _prepare(database: Database) -> None:
    async with database.reading() as connection:
        if await check.damage(connection, quick=True):
            raise Refused(f"The database {database} is damaged. {RESTORE}")
    await migrate(database)
    await check.require_writable(database)


async def _serve(bot: Turnkeeper, token: str) -> None:
    try:
        async with bot:
            await bot.login(token)
            # A full collection would stop every table while it walks all the loaded code.
            gc.freeze()
            print(f"Invite {bot.user} to a server: {bot.invite_link}", flush=True)
            await bot.connect()
    except discord.LoginFailure:
        raise Refused(_REJECTED) from None
    except discord.ConnectionClosed as error:
        if error.code in _BY_CLOSE_CODE:
            raise Refused(_BY_CLOSE_CODE[error.code]) from None
        raise _unreachable(error) from None
    except discord.GatewayNotFound as error:
        raise _unreachable(error.__cause__ or error) from None
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        raise _unreachable(error) from None


def _unreachable(error: BaseException) -> ConnectionError:
    reason = str(error).partition("\n")[0][:200] or type(error).__name__
    return ConnectionError(
        f"Discord cannot be reached: {reason}. "
        "Check this machine's network and https://discordstatus.com, and try again."
    )
