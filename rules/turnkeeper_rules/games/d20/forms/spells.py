"""A form's spells. One that is not the SRD's is kept by name, with what is printed of it."""

import re
from contextlib import suppress

from rapidfuzz.distance import OSA

from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.compendium import entries, homebrew, known, numbers
from turnkeeper_rules.games.d20.compendium.entries import Entry, key_of
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

from . import attacks
from .features import BY_NAME_ONLY
from .lineage import label
from .printed import SpellRow
from .trial import Trial

_SAVE = re.compile(rf"({'|'.join(ABILITIES)}) ([0-9]{{1,2}})\b", re.I)
_ATTACK = re.compile(r"[-+][0-9]{1,2}\b")
_FEET = re.compile(r"([0-9]{1,3}) ?ft\.?(?: (cone|cube|line|sphere|cylinder))?", re.I)
_COSTS = {"1BA": "bonus action", "1R": "reaction"}
_LONG_NAME = 10


def settle(trial: Trial, unprepared: set[str]) -> None:
    """`unprepared` is what the sheet had so, which holds if the form does not say."""
    printed, granted = trial.printed, dict(known.listed(trial.stats.get("spells")))
    rows = [*printed.spells]
    cast = (row.name for row in printed.attacks if entries.find("spell", row.name, trial.edition))
    rows += [SpellRow(name, None) for name in cast]
    if len(rows) > known.MOST_LISTED:
        printed.unread.append(f"the spells after the first {known.MOST_LISTED}")
    by_name: dict[str, list[SpellRow]] = {}
    for row in rows[: known.MOST_LISTED]:
        if name := _name(trial, row):
            name = next((other for other in by_name if key_of(other) == key_of(name)), name)
            if row.level is not None or name not in by_name:
                by_name.setdefault(name, []).append(row)
    listed = {}
    for name, same in by_name.items():
        uses = next((row.uses for row in same if row.uses), "")
        if name in granted and not uses:
            continue
        is_idle = (
            not any(row.is_prepared for row in same) if printed.is_by_hand else name in unprepared
        )
        is_known = bool(entries.find("spell", name, trial.edition))
        if not is_known:
            trial.homebrew[name] = _stand_in(trial, name, same[0])
        terms = (
            uses,
            known.OR_A_SLOT if uses and not all(row.uses for row in same) else "",
            _ability(trial, name, same[0], is_known=is_known),
            known.UNPREPARED if is_idle and not uses else "",
            "" if is_known else known.HOMEBREW,
        )
        listed[name] = ", ".join(filter(None, terms))
    trial.update({"spells": known.joined(listed)} if listed else {})


def _name(trial: Trial, row: SpellRow) -> str:
    bare = row.name.partition(" (")[0]
    if entry := entries.find("spell", bare, trial.edition):
        return entry.name
    if trial.printed.is_by_hand and (entry := _misspelled(bare, row.level, trial.edition)):
        trial.printed.doubts.append(f"{quote(bare)} was read as {entry.name}.")
        return entry.name
    name = label(bare)
    return label(f"{name} Spell") if BY_NAME_ONLY in trial.homebrew.get(name, "") else name


def _misspelled(typed: str, level: int | None, edition: str) -> Entry | None:
    key = key_of(typed)
    most = 2 if len(key) >= _LONG_NAME else 1
    alike = (entry for entry in entries.every("spell", edition).values() if entry.level == level)
    return next((e for e in alike if OSA.distance(key, key_of(e.name)) <= most), None)


def _dc(row: SpellRow) -> int | None:
    """Return the printed DC, or the one that goes with the printed attack bonus."""
    save, attack = _SAVE.search(row.roll), _ATTACK.search(row.roll)
    return int(save[2]) if save else 8 + int(attack[0]) if attack else None


def _is_usual(trial: Trial, row: SpellRow) -> bool:
    figures = numbers.of(trial.stats)
    return _dc(row) in (None, figures["dc"] if _SAVE.search(row.roll) else 8 + figures["attack"])


def _ability(trial: Trial, name: str, row: SpellRow, *, is_known: bool) -> str:
    """Return the ability that gives a spell its printed figures, if the sheet's own does not."""
    if not is_known or _is_usual(trial, row):
        return ""
    figures = numbers.of(trial.stats)
    for ability in reversed(ABILITIES):
        if 8 + figures["prof"] + figures[ability] == _dc(row):
            return ability
    trial.printed.doubts.append(f"{name} has {quote(row.roll)}, but uses DC {figures['dc']}.")
    return ""


def _stand_in(trial: Trial, name: str, row: SpellRow) -> str:
    """Write an entry that spends the slot and rolls what is printed."""
    if row.level is None:
        trial.printed.doubts.append(f"{name} has no level above it, and was taken for a cantrip.")
    save, attack, is_usual = _SAVE.search(row.roll), _ATTACK.search(row.roll), _is_usual(trial, row)
    feet = _FEET.match(row.range)
    clauses = (
        _COSTS.get(row.time, ""),
        attack and ("+{attack}" if is_usual else attack[0]),
        attack and _damage(trial, name, row),
        save and f"DC {'{dc}' if is_usual else save[2]} {save[1].lower()}",
        save and not attack and _damage(trial, name, row),
        f"range {feet[1]}" if feet else "reach 5" if row.range == "Touch" else "",
        "concentration" if row.concentration else "",
    )
    head = f"level: {row.level or 0}\n" + "ritual: yes\n" * row.ritual
    tail = f"\n{BY_NAME_ONLY}\nby hand: yes"
    parts = [clause for clause in clauses if clause]
    on_self = [] if save or attack or feet or row.range == "Touch" else ["self"]
    with suppress(Refused):
        homebrew.read(name, text := f"{head}does: {', '.join((*parts, *on_self))}{tail}")
        return text
    trial.printed.unread.append(f"the figures of {name}")
    return f"{head}does: self{tail}"


def _damage(trial: Trial, name: str, row: SpellRow) -> str:
    """A cantrip's damage is among the attacks."""
    for attack in trial.printed.attacks if not row.level else ():
        if key_of(attack.name) == key_of(name):
            with suppress(Refused):
                return " plus ".join(map(str, attacks.damage_in(attack.damage)[0]))
    return ""
