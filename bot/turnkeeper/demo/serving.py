"""Starting and stopping the demo."""

import asyncio
import tempfile
import time
import webbrowser
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import simcord

from turnkeeper.client import Turnkeeper
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.ruleset import AnyRuleset

from . import delve
from .fight import set_up
from .games import expedition
from .new_server import add_bot
from .session import Session
from .solo import Solo

_SetUp = Callable[[simcord.Env], Awaitable[tuple[simcord.ChannelHandle, list[simcord.MemberActor]]]]


async def serve(ruleset: str, port: int | None, open_browser: bool, opening: str = "fight") -> None:
    """Serve on loopback until cancelled, or until the page ends the session.

    `opening` is `fight`, `solo`, `map`, `dungeon`, `expedition` or `welcome`.
    """
    rules = expedition.RULESET if opening == "expedition" else RULESETS[ruleset]
    with tempfile.TemporaryDirectory(prefix="turnkeeper-demo-") as folder:
        bot = Turnkeeper(f"sqlite:///{Path(folder, 'demo.db')}")
        env = simcord.Env(bot, settle_timeout=30)
        env.backend.advance_clock(max(0, time.time() - env.now().timestamp()))
        env.backend.edit_bot_profile("Turnkeeper")
        try:
            await env.start()
            title = "Turnkeeper" if opening == "welcome" else rules.title
            await _show(await _open(env, rules, opening, port), title, open_browser)
        finally:
            await env.shutdown()
            await bot.database.close()


async def _open(env: simcord.Env, rules: AnyRuleset, opening: str, port: int | None) -> Session:
    if opening == "solo":
        solo = await Solo.set_up(env, rules)
        return Session(env, solo.channel, [solo.player], port, after_posts=solo.keep_going)
    others: dict[str, _SetUp] = {
        "welcome": add_bot,
        "expedition": expedition.set_up,
        "dungeon": partial(delve.set_up, rules=rules),
    }
    fight = partial(set_up, rules=rules, on_map=opening == "map")
    channel, people = await others.get(opening, fight)(env)
    return Session(env, channel, people, port)


async def _show(session: Session, title: str, open_browser: bool) -> None:
    async with session.preview as preview:
        print(
            f"A demo of {title}, on a simulator of Discord:\n\n    {preview.url}\n\n"
            "Press the buttons or type /help.\n"
            "Nothing is kept. Ctrl+C stops it.",
            flush=True,
        )
        if open_browser:
            await asyncio.to_thread(webbrowser.open, preview.url)
        clock = asyncio.create_task(session.keep_time())
        try:
            await preview.wait_closed()
        finally:
            clock.cancel()
            await asyncio.wait([clock])
