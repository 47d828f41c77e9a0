"""The snapshots that undo needs. Those of one step are one compressed row."""

import zlib
from collections.abc import Iterable, Sequence
from importlib.resources import files

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection import direct
from turnkeeper.store.documents import Codec
from turnkeeper.store.tables import maps, snapshots
from turnkeeper.store.unit_of_work import Snapshot

UNDO_DEPTH = 200
"""A channel keeps snapshots for this many of its latest steps that changed something."""

# Typical snapshots, for zlib to refer to, which halves a row. Stored rows need it as it is.
_DICTIONARY = files("turnkeeper.store").joinpath("snapshot_dictionary.txt").read_bytes().strip()
_SLOW_TO_PACK = 8000
_CODEC = Codec(tuple[Snapshot, ...])

_INSERT = snapshots.insert()
_HERE = (
    snapshots.c.campaign_id == bindparam("campaign"),
    snapshots.c.channel_id == bindparam("channel"),
)
_NEWEST = select(snapshots.c.step_id).where(*_HERE).order_by(snapshots.c.step_id.desc())
_FIRST_TO_GO = _NEWEST.offset(bindparam("depth")).limit(1).correlate(None).scalar_subquery()
_DROP = snapshots.delete().where(*_HERE, snapshots.c.step_id <= _FIRST_TO_GO)


def pack(taken: Sequence[Snapshot]) -> bytes:
    text = _CODEC.write(tuple(taken)).encode()
    level = zlib.Z_BEST_SPEED if len(text) > _SLOW_TO_PACK else zlib.Z_DEFAULT_COMPRESSION
    packer = zlib.compressobj(level, zdict=_DICTIONARY)
    return packer.compress(text) + packer.flush()


def unpack(packed: bytes) -> tuple[Snapshot, ...]:
    return _CODEC.read(zlib.decompressobj(zdict=_DICTIONARY).decompress(packed).decode())


async def add(
    connection: AsyncConnection,
    campaign_id: str,
    channel_id: int,
    step_id: int,
    taken: Sequence[Snapshot],
) -> None:
    row = {"campaign_id": campaign_id, "channel_id": channel_id, "step_id": step_id}
    of_map = any(each.table == maps.name for each in taken)
    await direct.execute(connection, _INSERT, [{**row, "of_map": of_map, "packed": pack(taken)}])


async def drop_old(connection: AsyncConnection, channels: Iterable[tuple[str, int]]) -> None:
    """Delete those that undo can no longer reach, for each campaign and channel."""
    rows = [{"campaign": id, "channel": channel, "depth": UNDO_DEPTH} for id, channel in channels]
    if rows:
        await direct.execute(connection, _DROP, rows)


async def of_maps(connection: AsyncConnection, campaign_id: str) -> list[str]:
    """Return the documents of the maps that an undo could bring back."""
    query = select(snapshots.c.packed).filter_by(campaign_id=campaign_id, of_map=True)
    taken = (each for packed in await connection.scalars(query) for each in unpack(packed))
    return [each.document for each in taken if each.table == maps.name and each.document]
