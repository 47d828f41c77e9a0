"""The game's `StatList`, which reads and writes far more than numbers."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from turnkeeper_rules.core.model.options import Options
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Block, Stat, StatList, Stats
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20 import stats as known
from turnkeeper_rules.games.d20.characters import classes
from turnkeeper_rules.games.d20.forms import links
from turnkeeper_rules.games.d20.notes import ASSUMED, with_figures
from turnkeeper_rules.games.d20.options import EDITIONS, OLD_SCHOOL, STYLE, edition_in
from turnkeeper_rules.games.d20.sheet import ACTION, COUNTER, EDITION, NONE, NOTE, edition_on, named

from . import blocks, doubts, texts
from .draft import Draft

_OTHERS = StatList((*known.OTHERS, *known.KNOWN_SKILLS))
_EDITION = re.compile(rf"^{EDITION}: ({'|'.join(EDITIONS)})\r?$", re.M)


@dataclass(frozen=True)
class D20Stats(StatList):
    edition: str = ""
    """What it reads names by, unless a text gives its own."""

    def of(self, edition: str) -> "D20Stats":
        return replace(self, edition=edition)

    def under(self, options: Options) -> "D20Stats":
        return self.of(edition_in(options))

    def find(self, name: str) -> Stat | None:
        if fold(name) == known.TYPED_AS[known.CLASS]:
            return known.CLASS_COLUMN
        return super().find(name) or _OTHERS.find(name)

    def is_skill(self, name: str) -> bool:
        return known.is_skill(name)

    def missing(self, given: Collection[str]) -> list[Stat]:
        if known.CLASS in given or known.CLASS_COLUMN.name in given:
            return []
        has_hp = "hd" in given or "max_hp" in given
        return super().missing([*given, "hp"] if has_hp else given)

    def require(self, stats: Stats) -> None:
        if not classes.levels_in(stats.get(known.CLASS)):
            super().require({name: value for name, value in stats.items() if name != known.CLASS})

    def parse_typed(self, text: str, options: Options, before: Stats | None = None) -> Stats:
        links.refuse_text(text)
        reader = self.of(edition_on(before)) if before else self.under(options)
        labelled = texts.take_named(reader._draft_for(text), text)  # A note can say anything.
        doubts.ask_about_none(labelled)
        if options.get(STYLE.name) == OLD_SCHOOL:
            doubts.ask_about_ac(labelled, before or {})
        return reader.parse(text, before or ())

    def parse(self, text: str, existing: Collection[str] = ()) -> Stats:
        def skill_named(typed: str) -> str:
            return typed if fold(typed) in existing else self.named(fold(typed)).name

        texts.read(draft := self._draft_for(text), _EDITION.sub("", text), skill_named)
        if known.CLASS not in (*existing, *draft.stats):  # A class can derive them.
            known.require_kept(draft.stats)
        for each in draft.assumptions:
            draft.note(ASSUMED, f"{each}.")
        return draft.stats | ({EDITION: draft.edition} if draft.edition else {})

    def write(self, stats: Stats, separator: str = ", ") -> str:
        """A text can hold commas, so each has a line of its own."""
        lines: dict[type, list[str]] = {int: [], str: []}
        for name, value in stats.items():
            label = f"skill {name}" if self.is_skill(name) else known.TYPED_AS.get(name, name)
            lines[type(value)].append(f"{label}: {value}")
        return "\n".join(filter(None, (separator.join(lines[int]), *lines[str])))

    def summary(self, stats: Stats) -> str:
        stats = {name: each for name, each in stats.items() if each != NONE and name != EDITION}
        plain = {name: each for name, each in stats.items() if not _kind_of(name)}
        parts = [", ".join(self._shown(name, value) for name, value in plain.items())]
        for kind in (ACTION, COUNTER):
            parts += [f"{name}: {text}" for name, text in named(stats, kind).items()]
        if "ac" in stats and not named(stats, ACTION) and known.CLASS not in stats:
            parts.append("no action, so it strikes unarmed until /action save gives it one")
        return " · ".join(filter(None, (*parts, self.not_automated(stats).removesuffix("."))))

    def not_automated(self, stats: Stats) -> str:
        notes = {name: text for name, text in named(stats, NOTE).items() if text != NONE}
        assumed = notes.pop(ASSUMED, None)
        names = [f"part of {n}" if f"{ACTION} {n}" in stats else n for n in notes]
        kept = f"Not automated, and kept as notes: {listing(names, most=30)}." if names else None
        return " ".join(filter(None, (kept, assumed)))

    def left_to_gm(self, stats: Stats) -> dict[str, str]:
        return with_figures(stats)

    def removed(self, names: Collection[str]) -> Stats:
        return {name: NONE for name in names if name not in known.ALWAYS_KEPT}

    def blocks_in(self, text: str) -> list[Block]:
        return blocks.split(text)

    def cells(self, stats: Stats) -> Stats:
        plain = super().cells({name: each for name, each in stats.items() if not _kind_of(name)})
        return {**plain, **known.named_cells(stats)}

    def form(self, stats: Stats | None = None, *, overrides: bool = True) -> str:
        """A new sheet's form is empty, for a stat block to be pasted into."""
        return self.write(stats or {}, "\n")

    def _draft_for(self, text: str) -> Draft:
        return Draft(edition=found[1] if (found := _EDITION.search(text)) else self.edition)

    def _shown(self, name: str, value: int | str) -> str:
        stat = self.find(name) or known.SKILL
        is_bonus = isinstance(value, int) and stat.lowest < 0
        return f"{known.TYPED_AS.get(name, name)} {value:{'+' if is_bonus else ''}}"


def _kind_of(name: str) -> str | None:
    return next((kind for kind in known.COLUMNS if name.startswith(f"{kind} ")), None)


STATS = D20Stats(
    known.OWN,
    skill=known.SKILL,
    form_hint="Paste a stat block, or type: hp 24, ac 16, dex 14, attack +5 1d8+3 slashing",
)
