"""A campaign's maps, on their way into an export."""

from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files.schema import MapEntry
from turnkeeper.store.queries import backgrounds
from turnkeeper.store.records import Encounter, SavedBoard, SavedMap


async def gather(context: PlayContext) -> dict[str, bytes]:
    """Read the campaign's maps and boards, and return the pictures under them, by id."""
    records = context.records
    await records.read(SavedBoard)
    ids = [each.map.background for each in (await records.read(SavedMap)).values()]
    return {id: await backgrounds.read(records.connection, id) or b"" for id in filter(None, ids)}


def entries(
    context: PlayContext, fights: Sequence[Encounter], jpegs: Mapping[str, bytes]
) -> tuple[MapEntry, ...]:
    """Return an entry for each map. `fights` are in the order in which the export lists them."""
    boards = {each.map_id: each.board for each in context.records.all(SavedBoard).values()}

    def entry(saved: SavedMap) -> MapEntry:
        board, jpeg = boards[saved.id], jpegs.get(saved.map.background or "")
        tokens = {id: each for id, each in board.tokens.items() if id in context.characters}
        waiting = tuple(id for id in board.waiting if _waits_on(context, id, saved))
        on_it = [at for at, each in enumerate(fights) if each.id == saved.follows]
        on_it += [at for at, e in enumerate(fights) if e.channel_id == (saved.channel_id or 0)]
        return MapEntry(
            channel=str(saved.channel_id) if saved.channel_id else None,
            encounter=next(iter(on_it), None),
            map=replace(saved.map, background=None),
            board=replace(
                board,
                tokens=tokens,
                waiting=waiting,
                residents={id: r for id, r in board.residents.items() if id in tokens},
                mover=board.mover if board.mover in tokens else None,
            ),
            picture=b64encode(jpeg).decode() if jpeg else None,
        )

    every = context.records.all(SavedMap).values()
    return tuple(map(entry, sorted(every, key=lambda each: (each.channel_id or 0, each.map.name))))


def _waits_on(context: PlayContext, id: str, saved: SavedMap) -> bool:
    """A monster may have been retired, or given to a player, while it waited."""
    character = context.characters.get(id)
    return character is not None and character.map_id == saved.id and not character.retired


def square_of(id: str, maps: Sequence[MapEntry], fight: int | None) -> str | None:
    """Name a creature's square. Of several maps, that of its fight counts, or else the first."""
    its_own_first = sorted(maps, key=lambda each: fight is None or each.encounter != fight)
    return next((str(m.board.tokens[id].at) for m in its_own_first if id in m.board.tokens), None)


def fights_by_member(members: Sequence[Collection[str]]) -> dict[str, int]:
    return {id: index for index, ids in enumerate(members) for id in ids}
