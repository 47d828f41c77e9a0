"""Which of Discord's shards, and so which servers, this process looks after."""

from dataclasses import dataclass

from sqlalchemy import BigInteger, ColumnElement, literal, true

from .tables import campaigns


@dataclass(frozen=True)
class Shards:
    """The servers that one process looks after."""

    count: int = 1
    ids: tuple[int, ...] = (0,)

    @property
    def are_all(self) -> bool:
        return len(self.ids) == self.count

    @property
    def filter(self) -> ColumnElement[bool]:
        if self.are_all:
            return true()
        # Discord's formula: (guild_id >> 22) % count.
        return ((campaigns.c.guild_id // literal(1 << 22, BigInteger)) % self.count).in_(self.ids)
