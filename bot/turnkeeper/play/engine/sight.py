"""Who can see a channel. What happens there is known only to them, and to the GMs.

Only Discord knows, and a use case must not wait for Discord in a transaction. So a question that
has no answer yet stops the command, and the transport finds the answer and runs it again. A command
that asks nothing costs nothing.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from turnkeeper_rules.refusal import Refused


@dataclass(frozen=True)
class Audience:
    """What is known of who can see one channel. In doubt, nobody can."""

    is_everyone: bool = False
    sees: Mapping[int, bool | None] = field(default_factory=dict)
    """By Discord id. It is None for someone who has left the server."""

    def covers(self, user_ids: Iterable[int]) -> bool:
        return self.is_everyone or all(each in self.sees for each in user_ids)

    def includes_all(self, user_ids: Iterable[int]) -> bool:
        """Check for all of these who are still in the server, of whom there must be one."""
        return self.is_everyone or {self.sees[each] for each in user_ids} - {None} == {True}


EVERYONE = Audience(is_everyone=True)

Audiences = Mapping[int, Audience]
"""By channel id."""


class AudienceUnknown(Refused):
    """Discord has yet to be asked whether these people can see these channels."""

    def __init__(self, channel_ids: Collection[int], user_ids: Collection[int]) -> None:
        super().__init__("The bot could not find out who can see that channel. Try again.")
        self.channel_ids, self.user_ids = channel_ids, user_ids


def seen_by_all(
    known: Audiences | None, channel_ids: Iterable[int], user_ids: Collection[int]
) -> set[int]:
    """Return those of some channels that all of these people can see."""
    wanted = set(channel_ids)
    if known is None:
        return wanted
    if unknown := {id for id in wanted if id not in known or not known[id].covers(user_ids)}:
        raise AudienceUnknown(unknown, user_ids)
    return {id for id in wanted if known[id].includes_all(user_ids)}
