"""A `Draft`: stats as they are being read."""

from dataclasses import dataclass, field

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.cells import is_placeholder
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.games.d20.sheet import NONE, NOTE
from turnkeeper_rules.games.d20.stats import NOTE_LENGTH
from turnkeeper_rules.refusal import Refused


@dataclass
class Draft:
    stats: dict[str, int | str] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)
    """Sentences without a full stop, which name no creature."""
    flies: int | str | None = None
    """A flying speed that was given apart from `speed`."""
    has_ascending_ac: bool = False

    def put(self, name: str, value: int | str) -> None:
        if self.stats.setdefault(self._key(name), value) != value:
            raise Refused(f"{name} is given twice. Keep the one that you mean.")

    def note(self, name: str, text: str) -> None:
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
