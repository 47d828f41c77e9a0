"""The only uses of simcord's private names. Check them whenever its pinned version changes.

Its preview has no public way to queue a page's actions or to add to the page.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from importlib.resources import files
from typing import Any

import simcord
from aiohttp import web
from simcord.backend import serializers


def surround_actions(
    preview: simcord.Preview, turn: Callable[[], AbstractAsyncContextManager[None]]
) -> None:
    """Run each action of any tab inside `turn`, and accept it from a page that is behind."""
    act = preview._action

    async def act_in_turn(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with turn():
            if isinstance(body, Mapping):
                # simcord drops an action if any message came since the page last looked. Discord
                # does not, and the bot refuses a button that is out of date by itself.
                body = {**body, "published_revision": preview._get_page(context_id).revision}
            return await act(context_id, body)

    preview._action = act_in_turn  # type: ignore[method-assign]


async def announce_join(env: simcord.Env, guild: simcord.GuildHandle) -> None:
    """Tell the bot that it has joined a server. simcord does so before there is any channel."""
    payload = serializers.guild_create_payload(env.backend, env.backend.get_guild(guild.id))
    env.backend.emit("GUILD_CREATE", {k: v for k, v in payload.items() if k != "unavailable"})
    await env.settle()


def add_scripts(preview: simcord.Preview, *names: str) -> None:
    """Append files of this package to the page's script. Call it before the preview starts."""
    scripts = [files(__package__).joinpath(name).read_text("utf-8") for name in names]
    added = "".join(f"\n{{\n{each}}}" for each in scripts)  # Braces keep their names apart.
    serve = preview._server._static

    async def serve_with_scripts(request: web.Request) -> web.Response:
        response: web.Response = await serve(request)
        if request.path == "/app.js":
            response.text = f"{response.text}{added}"
        return response

    preview._server._static = serve_with_scripts  # type: ignore[method-assign]
