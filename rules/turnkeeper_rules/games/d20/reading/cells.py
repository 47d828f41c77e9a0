"""Reading a table of creatures: a spreadsheet as it is found, or a JSON list."""

import re
from collections.abc import Mapping
from contextlib import suppress

from turnkeeper_rules.core.interface.cells import CellReader, Reading, is_placeholder
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.parsing.stats import Stat, Stats
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.options import EDITIONS
from turnkeeper_rules.games.d20.sheet import EDITION, NOTE, edition_on
from turnkeeper_rules.games.d20.stats import BY_NAME, CLASS, CLASS_COLUMN, COLUMNS, OF_CHARACTERS
from turnkeeper_rules.refusal import Refused

from . import characters, features, json_entries, texts, values
from .draft import Draft

_SECTIONS = (features.ACTIONS, features.TRAITS, "bonus actions", "reactions", "legendary actions")
_LISTS = ("spells", "features", "without")
_KINDS = {column: kind for kind, column in COLUMNS.items()}
_LINE = re.compile(r"([^:\n]{1,50}): (.+)")


class D20Cells(CellReader):
    keeps_other_columns = True
    lay_out = staticmethod(json_entries.lay_out)

    def read(self, stat: Stat, cell: str) -> Reading:
        draft = Draft()
        if not cell or is_placeholder(cell):
            return Reading({})
        if stat.name in _KINDS:
            cell = "\n".join(each for each in cell.splitlines() if not _is_named(draft, stat, each))
        if stat.name in _SECTIONS:
            texts.read_section(draft, cell, stat.name)
        elif stat.name in _KINDS:
            draft.note(stat.name.capitalize(), cell)
        elif stat.name in _LISTS:
            _read_names(draft, stat, cell)
        elif stat.name == EDITION and cell not in EDITIONS:
            draft.note("Edition", cell)
        elif stat is CLASS_COLUMN or stat.name == EDITION:
            draft.put(stat.name, cell)
        elif stat.name in OF_CHARACTERS:
            _read_or_note(draft, stat, cell)
        else:
            _read_value(draft, stat, " ".join(plain_minus(cell).split()))
        return Reading(draft.stats, tuple(draft.assumptions))

    def finish(self, stats: Stats, others: Mapping[str, str]) -> Reading:
        draft = Draft(dict(stats), edition=edition_on(stats))
        for name in _LISTS if draft.edition else ():  # Alone, its cell had no edition to go by.
            if cell := draft.stats.pop(f"{NOTE} {name.capitalize()}", ""):
                _read_names(draft, BY_NAME[name], str(cell))
        if described := str(draft.stats.pop(CLASS_COLUMN.name, "")):
            if CLASS in stats or ("ac" in stats and stats.keys() & {"hp", "max_hp"}):
                draft.note("Class", described)
            else:
                characters.read(draft, BY_NAME[CLASS], described)
        for heading, cell in others.items():
            draft.note(
                heading.replace("_", " ").capitalize() if heading.islower() else heading,
                "" if is_placeholder(cell) else cell,
            )
        texts.complete(draft, pasted=True)
        ac = draft.stats.get("ac")
        if isinstance(ac, int) and ac < 10 and "con" not in stats:
            draft.assume("With no HD or THAC0, an AC under 10 was read as ascending")
        return Reading(draft.stats, tuple(draft.assumptions))


def _is_named(draft: Draft, stat: Stat, line: str) -> bool:
    """Read a line such as an export has, if it is one."""
    with suppress(Refused):
        if (found := _LINE.fullmatch(line.strip())) and not (
            stat.name == features.ACTIONS and line.endswith(".")
        ):
            texts.put_named(draft, _KINDS[stat.name], found[1], found[2])
            return True
    return False


def _read_names(draft: Draft, stat: Stat, cell: str) -> None:
    """A column of this name may hold prose, or another game's spells."""
    try:
        draft.put(stat.name, texts.names(stat.name, cell, draft.edition))
    except Refused:
        draft.note(stat.name.capitalize(), cell)


def _read_or_note(draft: Draft, stat: Stat, cell: str) -> None:
    """A monster's column of this name may hold prose."""
    with suppress(Refused):
        if characters.read(draft, stat, cell) is not None:
            return
    draft.note("XP" if stat.name == "xp" else stat.name.capitalize(), cell)


def _read_value(draft: Draft, stat: Stat, cell: str) -> None:
    if stat.name == "attack" and re.search(r"Attack(?: Roll)?:", cell):
        texts.read_section(draft, cell, features.ACTIONS)
        return
    rest = values.read(draft, stat, cell)
    if rest is None and stat.required:
        raise Refused(f"{stat.name} takes a number, not {quote(cell)}.")
    if rest is None:
        draft.assume(f"A value for {stat.name} that could not be read was kept as a note")
    elif rest.strip(" ,;.*\n"):
        draft.assume(f"What follows the value for {stat.name} was kept as a note")
    else:
        return
    draft.note_detail(stat.name, cell)
