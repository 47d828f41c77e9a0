"""Reading a block's Spellcasting, in the wording of 2014 or of 2024, into a sheet's stats."""

import re
from collections.abc import Iterator
from dataclasses import replace

from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.compendium import entries, known, numbers
from turnkeeper_rules.games.d20.sheet import ACTION, COUNTER, NONE, NOTE, named
from turnkeeper_rules.games.d20.stats import BY_NAME
from turnkeeper_rules.games.d20.terms import ABILITIES

from .draft import Draft

UNKNOWN, TERMS = "Unknown spells", "Terms of spells"
"""The notes that hold what is left of a list."""

_NAME = re.compile(r"(?:innate |shared )?spellcasting(?: \(psionics\))?|cantrips\b.*", re.I)
_ABILITY = "|".join(ABILITIES.values())
_FIGURES = {
    "level": r"\b([0-9]{1,2})\w\w[- ]level spellcaster",
    "casts": rf"ability is ({_ABILITY})|us(?:ing|es) ({_ABILITY}) as",
    "spell dc": r"\bsave DC ?([0-9]{1,2})\b",
    "spell attack": r"([-+][0-9]{1,2}) to hit",
}
_ROW = re.compile(
    r"(?:cantrips?(?: \([^()]*\))?|(?P<free>at[ -]will)|\b(?P<daily>[1-9]) ?/ ?day(?: each)?"
    r"|\b(?:[1-9]\w\w ?- ?)?(?P<level>[1-9])\w\w[- ]level "
    r"\((?P<slots>[0-9]{1,2}) (?:[\w-]+ level |\w+-level )?slots?\))"
    r"(?(slots)(?: ?:)?| ?:)",
    re.I,
)
_BESIDE_THE_LISTS = re.compile(r"\bcan (?:innately )?cast ([^.:]{3,80}?) at will", re.I)
_CAST_AT = re.compile(r"level ([1-9]) version|(?:as an? )?([1-9])\w\w[- ]level(?: spell)?", re.I)
_FOOTNOTE = re.compile(r"\.(?: |$)|\*? (?=The \w+ casts)")


def read(draft: Draft) -> None:
    """Replace each note that lists spells. With no spell that is known, it stays as it is."""
    notes = {name: text for name, text in named(draft.stats, NOTE).items() if _NAME.fullmatch(name)}
    # A list's first row can look like a heading of its own.
    texts = [
        f"{name}: {text}" if name.lower().startswith("cantrips") else text
        for name, text in notes.items()
    ]
    spells = dict(known.listed(draft.stats.get("spells")))
    left: dict[str, list[str]] = {UNKNOWN: [], TERMS: []}
    for name, remark, terms in (spell for text in texts for spell in _spells(text)):
        said = f"{name} ({remark})" if remark else name
        if (entry := entries.find("spell", name, draft.edition)) is None:
            left[UNKNOWN].append(f"{said} ({terms})" if terms else said)
            continue
        if _limit_written_action(draft, entry.name, terms):
            terms = ""
        level = _CAST_AT.fullmatch(remark)
        left[TERMS] += [said] if remark and not level else []
        parts = level and f"level {level[1] or level[2]}", terms
        is_plain = entry.level == 0 and terms == "at will"
        spells.setdefault(entry.name, "" if is_plain else ", ".join(filter(None, parts)))
    if not (texts and spells):
        return
    for name in notes:
        del draft.stats[f"{NOTE} {name}"]
    listed = (f"{name} ({terms})" if terms else name for name, terms in spells.items())
    draft.stats["spells"] = known.written("spell", ", ".join(listed), draft.edition)
    for text in sorted(texts, key=lambda text: "slot" not in text):
        _read_figures(draft, text)
        left[TERMS] += _FOOTNOTE.split(_ROW.split(text)[-1], 1)[1:] if _ROW.search(text) else []
    _work_out_figures(draft)
    for name, lines in left.items():
        draft.note(name, listing(kept, most=len(kept)) if (kept := [*filter(None, lines)]) else "")


def _limit_written_action(draft: Draft, name: str, terms: str) -> bool:
    """A spell that the block also spells out is played as that action, which counts its uses."""
    written = named(draft.stats, ACTION).get(name, NONE)
    if written == NONE or not (limit := does.limit_in(terms)):
        return False
    line = does.read(written)
    draft.stats[f"{ACTION} {name}"] = str(replace(line, limit=line.limit or limit))
    return True


def _spells(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield each spell's name, what its brackets say, and how often it can be cast."""
    rows = list(_ROW.finditer(text))
    for said in _BESIDE_THE_LISTS.findall(text):
        yield from ((name, "", "at will") for name in re.split(r",? and |, ", said))
    for row, end in zip(rows, [*(row.start() for row in rows[1:]), len(text)], strict=False):
        terms = "at will" if row["free"] else f"{row['daily']}/day" if row["daily"] else ""
        names = _FOOTNOTE.split(text[row.end() : end], 1)[0].replace("*", "").strip(" -•")
        yield from ((name, remark.strip(), terms) for name, remark in known.listed(names))


def _read_figures(draft: Draft, text: str) -> None:
    for name, pattern in _FIGURES.items():
        if found := re.search(pattern, text, re.I):
            stat, value = BY_NAME[name], found[found.lastindex or 0].lower()
            if stat.choices or stat.lowest <= int(value) <= stat.highest:
                draft.stats.setdefault(name, stat.read(value))
    slots = {int(row["level"]): row["slots"] for row in _ROW.finditer(text) if row["slots"]}
    if slots:
        levels = range(1, max(slots) + 1)
        draft.stats.setdefault("slots", "/".join(slots.get(level, "0") for level in levels))
        for level in slots:
            draft.stats.pop(f"{COUNTER} {known.slot_name(level)}", None)


def _work_out_figures(draft: Draft) -> None:
    """A monster's proficiency goes by its rating, and its spell attack is 8 under its DC."""
    rating = str(draft.stats.get("cr", ""))
    if "spell dc" not in draft.stats and rating.isdigit():
        figures = numbers.of({**draft.stats, "level": int(rating)})
        draft.stats["spell dc"] = figures["dc"]
    if isinstance(dc := draft.stats.get("spell dc"), int):
        draft.stats.setdefault("spell attack", dc - 8)
