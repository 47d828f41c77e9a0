"""Adding the map's picture to a message that has been sent, so that no answer waits for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import discord

from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import backgrounds
from turnkeeper.ui.reply import File, MapView, Reply
from turnkeeper.ui.transport import payload
from turnkeeper.ui.transport.failures import SEND_FAILURES, explain
from turnkeeper.ui.transport.services import services_of_client
from turnkeeper_rules.core.map import positions

from . import drawing, scene

Edit = Callable[..., Awaitable[object]]

# One at a time, which leaves the event loop a core. It starts when first used.
_PAINTER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="maps")

log = logging.getLogger(__name__)


async def add(client: discord.Client, reply: Reply, edit: Edit, *, embeds: bool = True) -> bool:
    """Edit in a reply's picture, if it has one. Play goes on without it, so this never raises."""
    view = next((card.map for card in reply.cards if card.map), None)
    if view is None:
        return False
    try:
        file = await _draw(client, view)
        cards = [replace(each, image=file.name) if each.map else each for each in reply.cards]
        shown = payload.message(replace(reply, cards=cards, files=[file]), embeds=embeds)
        await edit(embeds=shown["embeds"], attachments=shown["files"])
    except (*SEND_FAILURES, Unavailable) as error:
        log.warning("A map's picture was not delivered: %s", error)
    except Exception as error:
        explain(error)
    else:
        return True
    return False


async def _draw(client: discord.Client, view: MapView) -> File:
    jpeg = None
    if background := positions.require_map(view.table).background:
        async with services_of_client(client).pipeline.database.reading() as connection:
            jpeg = await backgrounds.read(connection, background)
    return await asyncio.get_running_loop().run_in_executor(
        _PAINTER, lambda: drawing.picture(scene.of(view), jpeg)
    )
