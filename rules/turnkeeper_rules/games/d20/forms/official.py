"""The layout of the official form of 2014, which people fill in by hand."""

import re
from collections.abc import Sequence

from turnkeeper_rules.core.gear import item_lists
from turnkeeper_rules.core.interface.forms import FormField
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.terms import SKILLS
from turnkeeper_rules.refusal import Refused

from .fields import Fields
from .printed import AttackRow, FeatureRow, ItemRow, Printed, SpellRow, read_shared, uses_in

_FIRST_SKILL_BOX = 23
_FIRST_SLOTS_BOX = 19
_COLUMN, _ROW = 40, 6
"""How far apart two fields can be, in points, and still be in the same one."""
_BULLET = re.compile(r"^[-*•·>~ ]+")
_AFTER_NAME = re.compile(r"[(\[:.=]| [-–—] |[-–—] | [0-9]")
_LONGEST_NAME = 5
_ATTACK = re.compile(
    r"([^\W\d][^:+]{1,40}?)[:, ]+(\+[0-9]{1,2})(?: to hit)?[,;| ]+([0-9]*d[0-9].*)"
)
_UNREAD = {
    "background": "background",
    "languages and tools": "proficiencieslang",
    "treasure": "treasure",
    "appearance and story": "backstory|allies|personalitytraits|ideals|bonds|flaws",
}


def is_layout_of(fields: Fields) -> bool:
    return "ClassLevel" in fields and "HPMax" in fields


def read(fields: Fields) -> Printed:
    printed = Printed(
        layout="the official form",
        name=fields.line("CharacterName", "CharacterName 2"),
        classes=fields.line("ClassLevel"),
        species=fields.line("Race"),
        is_by_hand=True,
    )
    read_shared(printed, fields)
    boxes = enumerate(sorted(SKILLS), _FIRST_SKILL_BOX)
    printed.proficient = [skill for box, skill in boxes if fields.text(f"Check Box {box}")]
    casting = ("SpellcastingAbility 2", "SpellSaveDC 2", "SpellAtkBonus 2")
    printed.put_casting(*map(fields.line, casting))
    _read_spells(printed, fields)
    _read_features(printed, f"{fields.text('Features and Traits')}\n{fields.text('Feat+Traits')}")
    _read_more_attacks(printed, fields.text("AttacksSpellcasting"))
    _read_items(printed, fields.text("Equipment"))
    printed.leave(fields, _UNREAD)
    return printed


def _read_spells(printed: Printed, fields: Fields) -> None:
    """The fields' numbers are in no order, so a spell's level and its tick go by its place."""
    headers = [
        header
        for header in fields.matching("slotstotal[0-9]{2}", blank=True)[:100]
        if 1 <= _level_of(header) <= 9
    ]
    for header in headers:
        printed.put_slots(_level_of(header), fields.line(header.name))
    rows = fields.matching("spells[0-9]+")[:500]
    ticks = fields.matching("checkbox[0-9]{3,4}")[:500]
    for row in rows:
        above = [header for header in _in_column(row, headers) if header.y > row.y]
        level = _level_of(min(above, key=lambda header: header.y)) if above else 0
        is_ticked = any(abs(box.y - row.y) < _ROW for box in _in_column(row, ticks))
        text = _BULLET.sub("", row.value.partition("\n")[0])
        name = re.split(r"[(\[<*:]| [-–—] | [0-9]", text)[0].strip()
        is_prepared = is_ticked or not ticks or not level
        printed.spells.append(SpellRow(name, level, is_prepared, uses_in(text)))


def _level_of(header: FormField) -> int:
    return int(header.name[-2:]) - _FIRST_SLOTS_BOX + 1


def _in_column(row: FormField, others: Sequence[FormField]) -> list[FormField]:
    return [other for other in others if other.page == row.page and abs(other.x - row.x) < _COLUMN]


def _read_features(printed: Printed, text: str) -> None:
    """A line that starts with a few words in capitals names a feature. The rest describe one."""
    has_prose = False
    for line in (_BULLET.sub("", line) for line in text.splitlines()):
        is_list = all(map(_is_name, line.split(", ")))
        for part in line.split(", ") if is_list else [line]:
            name = _AFTER_NAME.split(part)[0].strip()
            option = part[len(name) :].strip(" :-–—()[].")
            if not _is_name(name):
                has_prose |= bool(part)
                continue
            printed.features.append(FeatureRow(name, uses=uses_in(part)))
            options = re.split(", | and ", option)
            if all(map(_is_name, options)):
                printed.features += [FeatureRow(picked, name) for picked in options]
        if found := re.search(r"darkvision\W{0,3}([0-9]+)", line, re.I):
            printed.put("darkvision", found[1])
    if has_prose:
        printed.unread.append("what the features' text says")


def _is_name(text: str) -> bool:
    words = text.split()
    is_short = 0 < len(words) <= _LONGEST_NAME and not _AFTER_NAME.search(text)
    return is_short and text[0].isalpha() and (len(words) < 3 or words[-1][0].isupper())


def _read_more_attacks(printed: Printed, text: str) -> None:
    """The form has three rows, so people put further attacks in the box below them."""
    found = [_ATTACK.fullmatch(_BULLET.sub("", line)) for line in text.splitlines()]
    printed.attacks += [AttackRow(row[1], row[2], row[3], "") for row in found if row]
    if not all(found):
        printed.unread.append("the notes under the attacks")


def _read_items(printed: Printed, text: str) -> None:
    for line in text.splitlines():
        if line.endswith(":"):
            continue
        try:
            requests = item_lists.parse(line)
        except Refused:
            printed.unread.append(f"the equipment {quote(line)}")
            continue
        for request in requests:
            name, marks = re.subn(r" ?[(\[]attuned[)\]]", "", request.name, flags=re.I)
            printed.items.append(ItemRow(name, request.count or 1, bool(marks)))
