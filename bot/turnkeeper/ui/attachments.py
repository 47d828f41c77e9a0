"""Files on their way to and from Discord."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import discord

from turnkeeper.play.files.encoding import UPLOAD_BYTES, check_size
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from .transport.failures import SEND_FAILURES

T = TypeVar("T")
DataT = TypeVar("DataT")

# Few, to bound the memory that uploads take, but a long import must not hold up the next upload.
_READER = ThreadPoolExecutor(max_workers=3, thread_name_prefix="files")


async def download(
    attachment: discord.Attachment, read: Callable[[bytes], T], most: int = UPLOAD_BYTES
) -> T:
    """Download a file, and read it away from the event loop."""
    check_size(attachment.size, most)
    try:
        data = await attachment.read()
    except SEND_FAILURES as error:
        raise Refused("Discord did not hand over that file. Send it again.") from error
    return await in_thread(read, data)


async def in_thread(read: Callable[[DataT], T], data: DataT) -> T:
    return await asyncio.get_running_loop().run_in_executor(_READER, read, data)


def file_name(title: str, extension: str) -> str:
    """Make a file name that any system accepts."""
    stem = "-".join(re.findall(r"[a-z0-9]+", fold(title)))
    return f"{stem or 'turnkeeper'}.{extension}"
