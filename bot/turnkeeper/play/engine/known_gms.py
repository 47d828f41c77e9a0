"""Who may be a GM, known without waiting for the database."""

from turnkeeper.store.connection.database import Database
from turnkeeper.store.queries import campaigns

from .context import PlayContext


class KnownGMs:
    """Everyone who has been a GM of any campaign since the bot started.

    A slow command is deferred before its campaign has been read, and a GM's has to be deferred in
    private. It does no harm to take a player for a GM, so nobody is ever removed.
    """

    def __init__(self) -> None:
        self._user_ids: set[int] = set()

    def __contains__(self, user_id: int) -> bool:
        return user_id in self._user_ids

    async def load(self, database: Database) -> None:
        async with database.reading() as connection:
            self._user_ids.update(await campaigns.all_gms(connection))

    def note(self, context: PlayContext) -> None:
        self._user_ids.update(context.gm_ids)
