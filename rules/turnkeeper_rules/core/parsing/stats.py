"""Parse and write a sheet's stats, in loose formats like `might 4, wits 3` or `Might: 4; W=3`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from rapidfuzz.distance import OSA

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.options import NO, YES, Options
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.refusal import Refused, Unclear

from .names import LETTER, clean, fold, hint
from .plurals import singular
from .signs import plain_minus

Stats = Mapping[str, int | str]

AUTO = "auto"
"""In place of a number, this takes an override away."""

_WHOLE = re.compile(r"[-+]?[0-9]{1,9}")
_TOKEN = re.compile(rf"\b{DICE}\b|{LETTER}+(?:['-]{LETTER}+)*|[-+]?[0-9][0-9./]*|[^\s:=]")
_SEPARATOR = re.compile(r"[,;|\n]| / |\.(?![0-9])")
_LONGEST_NAME = _LONGEST_CHOICE = 3  # In words.
_LONG_WORD = 8  # From this many letters, two wrong ones may still be a slip.


@dataclass(frozen=True)
class Block:
    """One creature in a text of many."""

    name: str
    stats: str
    description: str


@dataclass(frozen=True)
class Stat:
    """A whole number within bounds or, if it has `choices`, one of those."""

    name: str
    short: tuple[str, ...] = ()
    lowest: int = 0
    highest: int = 100
    required: bool = False
    implied: int | None = None
    """Its value when it is named without a number."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each spelling, with the value that it means."""
    suggested: int | str = ""
    """What a new sheet's form starts with."""
    is_override: bool = False
    """It takes the place of a number that the game works out. Only a GM sets it."""
    units: tuple[str, ...] = ()
    """The words that may follow its number."""
    is_text: bool = False
    """Its game's `StatList` reads it in a way of its own, and it may be long."""

    def read(self, text: str) -> int | str:
        """Parse typed text into a value of this stat, or refuse."""
        if self.choices:
            return self._read_choice(text)
        if self.is_override and fold(text) == AUTO:
            return AUTO
        if self.implied is not None and fold(text) in {"", *YES, *NO} and not text.isdigit():
            return 0 if fold(text) in NO else self.implied
        if not _WHOLE.fullmatch(text) or not self.lowest <= int(text) <= self.highest:
            given = f", not {quote(text)}" if text else ""
            bounds = f"{self.lowest} to {self.highest}{f', or {AUTO}' if self.is_override else ''}"
            raise Refused(f"{self.name} takes a whole number from {bounds}{given}.")
        if text.startswith("+") and self.lowest > 0:  # A bonus starts from 0, so this is not one.
            raise Refused(
                f"{quote(text)} looks like a modifier or a change. Give {self.name} itself, "
                f"from {self.lowest} to {self.highest}, with no sign."
            )
        return int(text)

    def _read_choice(self, text: str) -> str:
        spelling = _spelling(text)
        if spelling not in self.choices:
            given = f", not {quote(text)}" if text else ""
            raise Refused(f"{self.name} takes {listing(list(self.choices), 'or')}{given}.")
        return self.choices[spelling]


@dataclass(frozen=True)
class StatList:
    """All the stats of one game."""

    stats: tuple[Stat, ...]
    skill: Stat | None = None
    """The bounds of Skills that players name themselves, where the game has those."""
    foreign: Mapping[str, str] = field(default_factory=dict)
    """Other games' stats, which are not taken for Skills, each with what this game has instead."""
    also_skills: Collection[str] = ()
    """Short forms of stats that sheets may also hold as Skills, since those came first."""
    form_hint: str = "One stat to a line. Leave blank those that you do not need."

    def find(self, name: str) -> Stat | None:
        """Return the stat with this name or short form, ignoring spaces and hyphens, or None."""
        return self._by_key.get(_key(name))

    @cached_property
    def _by_key(self) -> dict[str, Stat]:
        """Where two stats share a spelling, the first has it."""
        return {_key(name): s for s in reversed(self.stats) for name in (s.name, *s.short)}

    def is_skill(self, name: str) -> bool:
        """Check whether a name, as a sheet holds it, is a Skill's."""
        return name in self.also_skills or not self.find(name)

    def named(self, name: str) -> Stat:
        """Return the stat with this name, or refuse.

        In a game that has Skills, any other name is a Skill. One that looks like a slip or like
        another game's stat must have `skill` before it, which is how `write` gives every Skill.
        """
        if stat := self.find(name):
            return stat
        known = [stat.name for stat in self.stats]
        unknown = f"There is no stat called {quote(name)}."
        if not self.skill or not name[:1].isalpha():
            raise Refused(f"{unknown} {hint(name, known)}")
        marked, _, rest = name.partition(" ")
        if marked == "skill" and rest:
            return (None if self.is_skill(rest) else self.find(rest)) or self._skill(
                self.skill, rest
            )
        skill, as_skill = self._skill(self.skill, name), f"skill {name}"
        if instead := self._instead_of(name):
            raise Unclear(f"This game has no {quote(name)}. {instead}", [as_skill], name)
        if meant := [each for each in known if _may_be_slip(name, each)]:
            question = f"Did you mean {listing(meant, 'or')}?"
            raise Unclear(f"{unknown} {question}", [*meant, as_skill], name)
        return skill

    def under(self, options: Options) -> "StatList":
        """Return the list that reads text for a campaign with these options."""
        return self

    def parse_typed(self, text: str, options: Options, before: Stats | None = None) -> Stats:
        """Parse what someone typed in a campaign with these options, to change the stats `before`.

        A game overrides this to ask about what only the person could settle.
        """
        return self.parse(text, before or ())

    def parse(self, text: str, existing: Collection[str] = ()) -> Stats:
        """Parse stats. `existing` names those on the sheet, whose Skills are never doubted."""
        found: dict[str, int | str] = {}
        doubts: list[tuple[Unclear, str]] = []
        for phrase in _SEPARATOR.split(text):
            # Skip a form's line that was left blank, such as `weapon:`.
            if re.fullmatch(r"[^:=\d]*[:=]\s*", phrase):
                continue
            try:
                for stat, value in self._read_phrase(phrase, existing):
                    if found.setdefault(stat.name, value) != value:
                        raise Refused(f"{stat.name} is given twice. Keep the one that you mean.")
            except Unclear as doubt:
                doubts.append((doubt, phrase.strip()))
        if doubts:  # Asked last, since a reading may clash with a stat that comes after it.
            raise self._question(*doubts[0], found, existing)
        return found

    def missing(self, given: Collection[str]) -> list[Stat]:
        """List the stats that a new sheet requires, and that these do not supply."""
        return [stat for stat in self.stats if stat.required and stat.name not in given]

    def require(self, stats: Stats) -> None:
        """Refuse if any stat that a new sheet requires is missing."""
        if missing := self.missing(stats):
            example = ", ".join(f"{stat.name} {stat.suggested}" for stat in missing)
            names = listing([stat.name for stat in missing])
            raise Refused(f"The sheet still needs {names}. Add, for example: {example}.")

    def write(self, stats: Stats, separator: str = ", ") -> str:
        """Format stats as text that `parse` accepts."""
        return separator.join(
            f"{'skill ' + name if self.is_skill(name) else name}: {value}"
            for name, value in stats.items()
        )

    def summary(self, stats: Stats) -> str:
        """Write stats on one line, for a reply that shows what was understood."""
        return ", ".join(
            f"skill {name} {value}" if self.is_skill(name) else f"{name.replace('_', ' ')} {value}"
            for name, value in stats.items()
        )

    def not_automated(self, stats: Stats) -> str:
        """Return a sentence that names whatever in these stats no rule acts on, if anything."""
        return ""

    def left_to_gm(self, stats: Stats) -> dict[str, str]:
        """Return, by name, the texts that have dice or other figures on which no rule acts."""
        return {}

    def removed(self, names: Collection[str]) -> Stats:
        """Return what to set for the stats whose lines were deleted from a form."""
        return {}

    def blocks_in(self, text: str) -> list[Block]:
        """Return each stat block in a file, if the game has such."""
        return []

    def cells(self, stats: Stats) -> Stats:
        """Return a spreadsheet's row, by heading."""
        return {f"skill {name}" if self.is_skill(name) else name: v for name, v in stats.items()}

    def form(self, stats: Stats | None = None, *, overrides: bool = True) -> str:
        """Return the text of an edit form, with every stat on its own line."""
        listed = (stat for stat in self.stats if overrides or not stat.is_override)
        blank = {stat.name: stat.suggested if stats is None else "" for stat in listed}
        return self.write({**blank, **(stats or {})}, "\n")

    def overrides(self, stats: Stats) -> Stats:
        """Return the value of every override, which is `AUTO` for one that these stats lack."""
        return {stat.name: stats.get(stat.name, AUTO) for stat in self.stats if stat.is_override}

    def scores(self, stats: Stats) -> dict[str, int]:
        """Return the numeric stats that a roll may use, under each of their spellings."""
        numbers = {name: value for name, value in stats.items() if isinstance(value, int)}
        short = {s: numbers[t.name] for t in self.stats if t.name in numbers for s in t.short}
        return {name.replace(" ", "_"): value for name, value in (short | numbers).items()}

    def _question(
        self, doubt: Unclear, phrase: str, found: Stats, existing: Collection[str]
    ) -> Unclear:
        """Ask about a phrase, offering only the readings that would be accepted."""
        sentences, offered = [str(doubt)], []
        for reading in doubt.readings:
            mended = _replaced(phrase, doubt.typed, reading)
            objection = self._objection(mended, found, existing) if mended else None
            if mended and not objection:
                offered.append(mended)
            if not reading.startswith("skill "):
                sentences += [objection] if objection else []
            elif not objection:
                sentences.append(f"For a Skill of that name, write {quote(reading)}.")
        return Unclear(" ".join(dict.fromkeys(sentences)), offered, phrase)

    def _objection(self, phrase: str, found: Stats, existing: Collection[str]) -> str | None:
        """Return why a phrase would be refused beside the stats already `found`, if it would."""
        try:
            for stat, value in self._read_phrase(phrase, existing):
                if (given := found.get(stat.name, value)) != value:
                    return f"{stat.name} is already given, as {given}. Change it there."
        except Unclear:
            return None  # A further doubt gets its own question.
        except Refused as refusal:
            return str(refusal)
        return None

    def _read_phrase(
        self, phrase: str, existing: Collection[str]
    ) -> Iterator[tuple[Stat, int | str]]:
        tokens = _TOKEN.findall(plain_minus(fold(phrase)))
        last = self.find(tokens[-1]) if len(tokens) == 2 else None
        if last and tokens[0] in last.choices:  # The choice came before its stat's name.
            tokens = tokens[::-1]
        while tokens:
            typed = " ".join(takewhile(str.isalpha, tokens))
            stat, tokens = self._take_name(tokens, existing)
            length = _value_length(stat, tokens)
            text = " ".join(tokens[:length])
            if length < len(tokens) and tokens[length] in stat.units:
                length += 1
            elif stat.units and self._could_be_ranks(typed, text):
                question = f"{quote(f'{typed} {text}')} could be {text} {stat.units[0]} or a Skill."
                raise Unclear(question, [stat.name, f"skill {typed}"], typed)
            value = stat.read(text)
            if text.startswith("+") and stat.lowest == 0:
                question = f"{quote(text)} could be a change. Give the total for {stat.name}."
                raise Unclear(question, [str(value)], text)
            yield stat, value
            tokens = tokens[length:]

    def _take_name(self, tokens: list[str], existing: Collection[str]) -> tuple[Stat, list[str]]:
        words = next((i for i, token in enumerate(tokens) if not token[0].isalpha()), len(tokens))
        if not words:
            raise Refused(f"{quote(tokens[0])} follows no stat. Put each name before its number.")
        name = " ".join(tokens[:words])
        stat = self.find(name)
        has_unit = stat is not None and any(each in stat.units for each in tokens[words + 1 :][:1])
        if self.skill and name in existing and self.is_skill(name) and not has_unit:
            return self._skill(self.skill, name), tokens[words:]
        # Another game's stat may start with the name of one of this game's.
        if words <= _LONGEST_NAME and self._instead_of(name):
            return self.named(name), tokens[words:]
        for length in range(min(words, _LONGEST_NAME), 0, -1):
            stat = self.find(" ".join(tokens[:length]))
            if stat and stat.is_override and tokens[length : length + 1] == [AUTO]:
                return stat, tokens[length:]
            # No word may come between a stat's name and its number: `might x 4` is a typo.
            if stat and (length == words or stat.choices or stat.implied is not None):
                return stat, tokens[length:]
        if self.skill and tokens[0] != "skill":
            self._refuse_false_skill(tokens, words)
        return self.named(name), tokens[words:]

    def _refuse_false_skill(self, tokens: list[str], words: int) -> None:
        """Refuse words that would pass for a Skill's name, but are a slip or have no number."""
        first, name = tokens[0], " ".join(tokens[:words])
        for stat in self.stats if words > 1 else ():
            fits = tokens[1] in stat.choices or stat.implied is not None
            if fits and _may_be_slip(first, stat.name):
                question = f"There is no stat called {quote(first)}. Did you mean {stat.name}?"
                raise Unclear(question, [stat.name], first)
        if words == len(tokens):
            advice = hint(name, [stat.name for stat in self.stats])
            raise Refused(
                f"There is no stat called {quote(name)}. {advice} A Skill needs a number."
            )

    def _could_be_ranks(self, name: str, number: str) -> bool:
        if self.skill is None or name not in self.also_skills or not _WHOLE.fullmatch(number):
            return False
        return int(number) <= self.skill.highest

    def _instead_of(self, name: str) -> str | None:
        key = _key(name)
        return next((advice for each, advice in self.foreign.items() if _key(each) == key), None)

    @staticmethod
    def _skill(bounds: Stat, name: str) -> Stat:
        name = clean(name, "Skill's name", limits.LABEL_LENGTH)
        return Stat(name, lowest=bounds.lowest, highest=bounds.highest)


def _key(name: str) -> str:
    return fold(name).replace(" ", "").replace("-", "")


def _spelling(choice: str) -> str:
    return re.sub(r"^1(?=d)|(?<=[a-z])-", " ", fold(choice)).strip()


def _may_be_slip(name: str, stat: str) -> bool:
    """Check whether a name is a stat's, but misspelled, cut short, or with a word added."""
    typed, meant = _key(name), _key(stat)
    return (
        OSA.distance(typed, meant) <= (2 if len(typed) >= _LONG_WORD else 1)
        or (len(typed) > 2 and meant.startswith(typed))
        or f" {singular(stat)} " in f" {singular(name)} "
    )


def _replaced(phrase: str, folded: str, reading: str) -> str | None:
    """Put a reading in place of some folded words, in the phrase that they were typed in."""
    words = r"[\s_]+".join(map(re.escape, folded.split()))
    edges = rf"(?<![a-z]){words}(?![a-z])" if folded[:1].isalpha() else rf"{words}(?![0-9])"
    found = re.search(edges, phrase, re.I)
    return phrase[: found.start()] + reading + phrase[found.end() :] if found else None


def _value_length(stat: Stat, tokens: Sequence[str]) -> int:
    """Return how many of the tokens after a stat's name make up its value."""
    for length in range(_LONGEST_CHOICE, 1, -1):
        if stat.choices and _spelling(" ".join(tokens[:length])) in stat.choices:
            return length
    if stat.implied is not None and tokens and tokens[0][0].isalpha():
        return int(tokens[0] in YES | NO)
    return 1
