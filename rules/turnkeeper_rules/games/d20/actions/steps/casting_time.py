"""The clause for an action that is too slow for a fight."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.d20.actions.model import Clause


@dataclass(frozen=True)
class Takes(Clause):
    pattern = r"takes (?P<count>[1-9][0-9]{0,2}) (?P<unit>minute|hour)s?\b"
    follows_roll = False

    minutes: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found["count"]) * (60 if found["unit"].lower() == "hour" else 1))

    def __str__(self) -> str:
        hours, minutes = divmod(self.minutes, 60)
        return f"takes {counted(self.minutes, 'minute') if minutes else counted(hours, 'hour')}"
