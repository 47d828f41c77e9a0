"""What the `stats` of classes, species and features add up to."""

from collections import Counter, defaultdict

from turnkeeper_rules.games.d20.compendium import known, numbers

from .classes import Changes


class Grants:
    def __init__(self) -> None:
        self._added, self._least = Counter[str](), dict[str, int]()
        self._names = defaultdict[str, dict[str, str]](dict)

    def take(self, changes: Changes, figures: numbers.Numbers) -> None:
        """`+2` adds to a stat, and `19` raises it to that. Any other text lists names."""
        for stat, value in changes.items():
            for part in [value] if isinstance(value, int | str) else value:
                text = numbers.filled(str(part), figures)
                if text.isdigit():
                    self._least[stat] = max(int(text), self._least.get(stat, 0))
                elif text.startswith(("+", "-")):
                    self._added[stat] += int(text)
                else:
                    self._names[stat] |= known.listed(text)

    def number(self, stat: str, base: int = 0) -> int:
        return max(base, self._least.get(stat, base)) + self._added[stat]

    def names(self, stat: str) -> dict[str, str]:
        """Return each name, with what its brackets say."""
        return dict(self._names.get(stat, {}))
