"""The order of a fight as a value: sorting its slots, and moving creatures among them."""

from collections.abc import Iterable
from itertools import count

from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Fight, InitiativeSlot


def in_order(slots: Iterable[InitiativeSlot]) -> tuple[InitiativeSlot, ...]:
    """Sort slots: the surprised last, then by rank, then by who joined first."""
    return tuple(sorted(slots, key=lambda p: (p.late, [-each for each in p.rank], p.arrival)))


def position(fight: Fight, creature_id: str) -> int:
    return next(index for index, slot in enumerate(fight.order) if creature_id in slot.members)


def current_positions(fight: Fight) -> list[int]:
    return [index for index, slot in enumerate(fight.order) if slot.key in fight.current]


def by_slot(fight: Fight, ids: Iterable[str]) -> list[tuple[str, ...]]:
    """Gather creatures by the slot that they are in, in the order of play."""
    ids = set(ids)
    parts = (tuple(each for each in slot.members if each in ids) for slot in fight.order)
    return list(filter(None, parts))


def with_moved(fight: Fight, ids: tuple[str, ...], after_id: str | None) -> Fight:
    """Give some or all of one slot's members a new slot, just after another's or at the top.

    It takes its neighbour's rank, and the next place in arrival, so that sorting keeps it there.
    """
    old = fight.order[position(fight, ids[0])]
    beside = fight.order[0 if after_id is None else position(fight, after_id)]
    arrival = beside.arrival + (after_id is not None)
    # A side that moves whole takes its key along, so that its newcomers find it.
    key = old.key if ids == old.members else ids[0]
    taken = {slot.key for slot in fight.order}
    spare_key = next(spare for n in count(1) if (spare := f"vacated {n}") not in taken)

    def rekeyed(other: str) -> str:
        return spare_key if other == key else other

    others = (
        replace(
            slot,
            key=rekeyed(slot.key),
            arrival=slot.arrival + (slot.arrival >= arrival),
            members=tuple(each for each in slot.members if each not in ids),
        )
        for slot in fight.order
    )
    return replace(
        fight,
        order=in_order((*others, replace(beside, key=key, arrival=arrival, members=ids))),
        current=tuple(map(rekeyed, fight.current)),
        moves={id: after for id, after in fight.moves.items() if id not in ids},
    )


def with_moves_made(fight: Fight) -> Fight:
    """Make the moves that waited for the round to end."""
    moves = fight.moves
    for after_id in dict.fromkeys(moves.values()):
        for ids in reversed(by_slot(fight, (id for id in moves if moves[id] == after_id))):
            fight = with_moved(fight, ids, after_id)
    return fight
