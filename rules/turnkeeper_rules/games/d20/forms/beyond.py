"""The layout of D&D Beyond's export."""

import re
from collections.abc import Iterator
from itertools import groupby

from turnkeeper_rules.core.interface.forms import FormField
from turnkeeper_rules.games.d20.terms import SKILLS

from .fields import Fields, is_blank
from .printed import FeatureRow, ItemRow, Printed, SpellRow, read_shared, uses_in

_HEADING = re.compile(r"=== ?(.*?) ?===")
_TIME = re.compile(r"\b(?:bonus action|reaction|no action|action|special)\b", re.I)
_SLOTS = re.compile(r"\b([1-9]) (Slot|Pact)")
_ONLY_TERMS = re.compile(r"[0-9]|special\b|no action\b", re.I)
_CLASS_OF_2024 = re.compile(r"^\* Core \w+ Traits •|^\* \w+ Subclass •", re.M)
_UNREAD = {
    "background": "background",
    "languages and tools": "proficiencieslang",
    "notes on saves": "savemodifiers",
    "custom skills": "customskill[0-9]",
    "appearance and story": "backstory|appearance|personalitytraits|additionalnotes[0-9]",
}


def is_layout_of(fields: Fields) -> bool:
    return "CLASS LEVEL" in fields and "MaxHP" in fields


def read(fields: Fields) -> Printed:
    features = _joined(fields, "featurestraits[0-9]+")
    printed = Printed(
        layout="D&D Beyond's export",
        name=fields.line("CharacterName"),
        classes=fields.line("CLASS LEVEL"),
        species=fields.line("RACE", "SPECIES"),
        edition="2024" if _CLASS_OF_2024.search(features) else "2014",
        size=fields.line("SIZE"),
        defences=fields.text("Defenses"),
        features=[*_features(features), *_limited_actions(_joined(fields, "actions[0-9]+"))],
    )
    read_shared(printed, fields)
    for skill in SKILLS:
        mark = fields.line(f"{skill} Prof").upper()
        if mark and mark != "H":  # That is half the bonus.
            printed.proficient.append(skill)
        if mark == "E":
            printed.expertise.append(skill)
    if found := re.search(r"darkvision ([0-9]+)", fields.line("AdditionalSenses"), re.I):
        printed.put("darkvision", found[1])
    casting = ("spellCastingAbility0", "spellSaveDC0", "spellAtkBonus0")
    printed.put_casting(*map(fields.line, casting))
    _read_spells(printed, fields)
    _read_items(printed, fields)
    printed.leave(fields, _UNREAD)
    return printed


def _joined(fields: Fields, pattern: str) -> str:
    """Join a text that runs from column to column."""
    columns = sorted(fields.matching(pattern), key=lambda f: (f.page, len(f.name), f.name))
    return "\n".join(column.value for column in columns)


def _features(text: str) -> Iterator[FeatureRow]:
    """`* Name • Book` is a feature. Under it, `| …` is an option, or uses and a cost."""
    section, parent, last = "", "", FeatureRow("")
    for line in text.splitlines():
        name = line[1:].partition("•")[0].strip()
        if heading := _HEADING.match(line):
            section = heading[1]
        elif line[0] == "*" and "•" in line:
            parent, last = name, FeatureRow(name, section=section)
            yield last
        elif line[0] == "|" and last.name:
            named, _, terms = name.rpartition(": ")
            if _ONLY_TERMS.match(name) and (uses_in(name) or _TIME.search(line)):
                yield _with_terms(last, line)
            elif _ONLY_TERMS.match(terms) and (uses_in(terms) or _TIME.search(terms)):
                yield _with_terms(FeatureRow(named, parent, section), line.rpartition(": ")[2])
            else:
                last = FeatureRow(name, parent, section)
                yield last


def _with_terms(feature: FeatureRow, terms: str) -> FeatureRow:
    time = _TIME.search(terms)
    return feature._replace(uses=uses_in(terms), time=time[0].lower() if time else "")


def _limited_actions(text: str) -> Iterator[FeatureRow]:
    """Yield each line such as `Name • 2 / Long Rest`, with the cost that its heading gives."""
    time = ""
    for line in text.splitlines():
        name, _, terms = line.partition(" • ")
        if heading := _HEADING.match(line):
            time = heading[1].lower().removesuffix("s")
        elif uses_in(terms):
            yield _with_terms(FeatureRow(name), f"{terms} {time}")


def _read_spells(printed: Printed, fields: Fields) -> None:
    """A spell's level is that of the header above it, which may be on an earlier page."""
    level = None
    rows = fields.matching("spell(?:header|name)[0-9]+")
    for _, page in groupby(rows, lambda row: row.page):
        for row in sorted(page, key=lambda row: -row.y + 2 * row.name.startswith("spellname")):
            if not (row.name.startswith("spellheader") or _HEADING.match(row.value)):
                printed.spells.append(_spell(fields, row, level))
                continue
            digit = re.search("[1-9]", row.value)
            level = int(digit[0]) if digit else 0
            for count, kind in _SLOTS.findall(fields.in_row(row, "spellSlotHeader") * bool(level)):
                (printed.pact_slots if kind == "Pact" else printed.slots)[level] = int(count)


def _spell(fields: Fields, row: FormField, level: int | None) -> SpellRow:
    notes, roll = fields.in_row(row, "spellNotes"), fields.in_row(row, "spellSaveHit")
    return SpellRow(
        re.sub(r" ?(?:\[[A-Z]\]|<[A-Z]>)", "", row.value.partition("\n")[0]),
        level,
        uses="at will" if level and "at will" in notes.lower() else uses_in(notes),
        roll="" if is_blank(roll) else roll,
        time=fields.in_row(row, "spellCastingTime"),
        range=fields.in_row(row, "spellRange"),
        concentration="concentration" in fields.in_row(row, "spellDuration").lower(),
        ritual="[R]" in row.value,
    )


def _read_items(printed: Printed, fields: Fields) -> None:
    """An attuned item is usually listed among the others too."""
    attuned = [row.value for row in fields.matching("attunedname[0-9]+")]
    for row in fields.matching("eqname[0-9]+"):
        count = printed.number("a count of items", fields.in_row(row, "Eq Qty"), 0, 1_000_000)
        if is_attuned := row.value in attuned:
            attuned.remove(row.value)
        if count != 0:
            printed.items.append(ItemRow(row.value, count or 1, is_attuned))
    printed.items += [ItemRow(name, is_attuned=True) for name in attuned]
