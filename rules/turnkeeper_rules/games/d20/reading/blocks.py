"""Finding the stat blocks in a text or Markdown file."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from turnkeeper_rules.core.parsing.stats import Block
from turnkeeper_rules.games.d20.terms import SIZES

from . import fields, markup

_ARMOR_CLASS = re.compile(r"\b(?:armou?r class|ac)\b[:=]? ?(?:[-−–]?[0-9])|^armou?r class:", re.I)
_OF_A_CREATURE = re.compile(r"\b(?:(?i:hit dice|hd)|Speed|Move(?:ment)?|MV):? ?[0-9½¼]")
_STARTS_WITH_A_STAT = re.compile(
    r"(?:armou?r class|ac|hit points|hit dice|hp|hd|initiative)\b", re.I
)
_KIND = re.compile(rf"(?:{'|'.join(SIZES)})\b.*,|(?:{'|'.join(SIZES)}) \w+$", re.I)
_END_OF_QUOTATION = re.compile(r"^(>.*\n)\s*\n(?=[^>\s])", re.M)
_HEADING = re.compile(r"[ >]*(#+) ")
_SECTION = re.compile(r"(?:\w+ )?(?:actions|traits|reactions)", re.I)
_ON_ONE_LINE = re.compile(r"([^:.]{1,60}?)(?: \([0-9d-]+\))?(?:[:.,]| [-–—]|) \(?(?=AC|HD|Armor)")
_HIT_DICE = re.compile(r"\b(?:hit dice|hd)\b", re.I)
_ATTACK = re.compile(r"Attack(?: Roll)?: ?[-+][0-9]")
_SENTENCE = re.compile(r"(?:[^\W\d]+,? ){6}|[^0-9:]{20,}[.!]$")
_FEATURE = re.compile(r"(?:[^\s.:(]+ ){0,4}[^\s.:(]+(?: \(.{1,60}?\))?[.:] ")
_RULES_TALK = re.compile(
    r"\b(?:DC|damage|sav(?:e|es|ing)|target|creature|action|turn|round|minute|hit points?|feet|ft"
    r"|(?:dis)?advantage|attack|spell|effect|level|day|at will)\b",
    re.I,
)
_NEAR = 4
"""The most lines from a block's AC to its speed or hit dice."""


def split(text: str) -> list[Block]:
    """Return the blocks in a text. Each is found by its AC."""
    sources: list[str] = []
    lines: list[str] = []
    paragraphs = set()
    text = re.sub(r"(?s)<!--.{0,5000}?-->|\ufeff", "", text)
    text = _END_OF_QUOTATION.sub(r"\1}}\n", "\n".join(text.splitlines()))
    for source in markup.without_html(text).splitlines():
        if not re.search(r"[^\W_]", source):
            paragraphs.add(len(lines))
        # An empty line is left for the end of a frame or quotation.
        for line in markup.with_labels_mended(markup.plain(source)).splitlines() or [""]:
            if re.search(r"\w", line) or source.strip() == "}}":
                sources.append(source)
                lines.append(line)
    starts = {_start(sources, lines, index): index for index in _first_stats(lines)}
    blocks = []
    seen: Counter[str] = Counter()
    for start, end in pairwise([*sorted(starts), len(lines)]):
        name = lines[start]
        if start == starts[start]:
            found = _ON_ONE_LINE.match(name)
            name = found[1] if found and not _STARTS_WITH_A_STAT.match(name) else ""
        stop = next(
            (i for i in range(starts[start] + 1, end) if _ends(sources, lines, start, i)), end
        )
        lore = _lore_start(lines, paragraphs, start, stop)
        body = [lines[start].removeprefix(name).lstrip(":., "), *lines[start + 1 : lore]]
        stats, description = _without_description(body)
        description += lines[lore:stop]
        # Books give one name to a creature's several sizes.
        seen[name := name.strip(" :.")] += 1
        name += f" ({seen[name]})" if name and seen[name] > 1 else ""
        blocks.append(Block(name, "\n".join(stats), " ".join(description)))
    return blocks


def _lore_start(lines: list[str], paragraphs: set[int], start: int, stop: int) -> int:
    """Return where the closing paragraphs start that have neither a feature's name nor rules."""
    lore = stop
    for at in range(stop - 1, start, -1):
        if _ATTACK.search(lines[at]) or _FEATURE.match(lines[at]) or _RULES_TALK.search(lines[at]):
            break
        if at in paragraphs and _SENTENCE.search(lines[at]):
            lore = at
    return lore if any(map(_ATTACK.search, lines[start:lore])) else stop


def _without_description(lines: list[str]) -> tuple[list[str], list[str]]:
    """Part an old-school block from the prose under it, where `AC 11` is not its own AC."""
    dice = next((at for at, line in enumerate(lines) if _HIT_DICE.search(line)), None)
    if dice is not None and not any(map(_ATTACK.search, lines)):
        for at, line in enumerate(lines[dice + 1 :], dice + 1):
            label = fields.LABEL.match(line)
            if not (label and ":" in label[0]) and _SENTENCE.search(line):
                return lines[:at], lines[at:]
    return lines, []


def _first_stats(lines: list[str]) -> Iterator[int]:
    """Yield the line of each block's AC. A web or a bag has AC too, but no speed or hit dice."""
    for index, line in enumerate(lines):
        if not _ARMOR_CLASS.search(line):
            continue
        if _STARTS_WITH_A_STAT.match(line):
            near = "\n".join(lines[max(0, index - _NEAR) : index + _NEAR])
            if line.startswith("Armo") or _OF_A_CREATURE.search(near):
                yield index
        elif _ON_ONE_LINE.match(line) and _OF_A_CREATURE.search(line):
            yield index


def _start(sources: list[str], lines: list[str], index: int) -> int:
    """Return the line that has the name of the block whose AC is on a given line."""
    if not _STARTS_WITH_A_STAT.match(lines[index]):
        return index
    above = []
    for at in range(index - 1, max(-1, index - 2 * _NEAR), -1):
        if _ARMOR_CLASS.match(lines[at]) or _SECTION.fullmatch(lines[at]) or not lines[at]:
            break
        if _HEADING.match(sources[at]):
            return at
        is_name = len(lines[at]) <= 60 and not re.search(r"[.:] |[.!]$", lines[at])
        above += [at] if is_name and not _STARTS_WITH_A_STAT.match(lines[at]) else []
    # `Huge Spider` can be a name, but not if it is just under one.
    if len(above) > 1 and _KIND.match(lines[above[0]]) and above[1] == above[0] - 1:
        return above[1]
    return above[0] if above else index


def _ends(sources: list[str], lines: list[str], start: int, index: int) -> bool:
    """Check for the close of a block's frame or quotation, or a heading as large as its name's."""
    own, heading = _HEADING.match(sources[start]), _HEADING.match(sources[index])
    if not lines[index]:
        return True
    is_as_large = own and heading and len(heading[1]) <= len(own[1])
    return bool(is_as_large and not _SECTION.fullmatch(lines[index]))
