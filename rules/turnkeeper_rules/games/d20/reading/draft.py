"""A `Draft`: stats as they are being read."""

import re
from dataclasses import dataclass, field

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.cells import is_placeholder
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.games.d20.sheet import NONE, NOTE, named
from turnkeeper_rules.games.d20.stats import ALL_NOTES_LENGTH, MOST_NAMED, NOTE_LENGTH
from turnkeeper_rules.refusal import Refused

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff]")
_SPARE = 500
"""Room for the note that says what was assumed."""


@dataclass
class Draft:
    stats: dict[str, int | str] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)
    """Sentences without a full stop, which name no creature."""
    flies: int | str | None = None
    """A flying speed that was given apart from `speed`."""
    has_ascending_ac: bool = False
    edition: str = ""
    """Whose spells, features and species its names are."""

    def put(self, name: str, value: int | str) -> None:
        if self.stats.setdefault(self._key(name), value) != value:
            raise Refused(f"{name} is given twice. Keep the one that you mean.")

    def note(self, name: str, text: str) -> None:
        """Keep as much of a text as the sheet has room for."""
        notes, text = named(self.stats, NOTE), " ".join(_CONTROL.sub(" ", text).split())
        same = sum(len(old) + 1 for key, old in notes.items() if fold(key) == fold(name))
        room = min(NOTE_LENGTH - same, ALL_NOTES_LENGTH - _SPARE - sum(map(len, notes.values())))
        if len(notes) >= MOST_NAMED[NOTE] - 1:
            room = 0
        if len(text) > max(room, 0):
            self.assume("Notes that a sheet has no room for were cut short")
            text = shorten(text, room) if room > 1 else ""
        self.put_note(name, text)

    def put_note(self, name: str, text: str) -> None:
        """Keep text that is not automated, after any other of the same name."""
        if not fold(text) or (is_placeholder(text) and fold(text) != NONE):
            return
        name = shorten(name.replace(":", " ").strip(), limits.LABEL_LENGTH)
        key = self._key(f"{NOTE} {clean(name) if fold(name) else 'Other'}")
        old = self.stats.get(key, NONE)
        whole = clean(text if old in (NONE, text) else f"{old} {text}", "note", NOTE_LENGTH)
        self.stats[key] = whole

    def note_detail(self, stat: str, text: str) -> None:
        """Keep a stat's whole text, which says more than its value."""
        self.note(f"{stat.upper() if len(stat) < 4 else stat.capitalize()} detail", text)

    def assume(self, sentence: str) -> None:
        self.assumptions += [] if sentence in self.assumptions else [sentence]

    def _key(self, name: str) -> str:
        if " " not in name:
            return name
        return next((each for each in self.stats if fold(each) == fold(name)), name)
