"""Compare what is read from Basic Fantasy's stat blocks with the blocks' own text.

    python -m tools.compare_old_school blocks.txt

The file has a label on each line, and `@@` between blocks. No pattern here is the reader's.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused

Stats = Mapping[str, int | str]

_ROLL = r"\d+d\d+(?:[-+]\d+(?![\dd]))?"
_FILLER = {"or", "per", "each", "and", "by"}


class Difference(NamedTuple):
    what: str
    is_told: bool
    """The sheet keeps the text in a note, which the GM is shown."""


def compare(block: str, stats: Stats) -> list[Difference]:
    """Return each way in which a sheet's stats differ from the block that they were read from."""
    printed: dict[str, str] = {}
    for label, _, value in (line.partition(":") for line in block.splitlines()):
        printed.setdefault(label, " ".join(value.split()))
    numbers = [
        Difference(f"{stat} is {stats.get(stat)}, not {value}", is_told=False)
        for stat, value in _numbers(printed)
        if str(stats.get(stat)) != str(value)
    ]
    return [*numbers, *_attacks(printed, stats)]


def _numbers(printed: Mapping[str, str]) -> Iterator[tuple[str, int | str]]:
    for stat, label in (("ac", "Armor Class"), ("morale", "Morale")):
        if number := re.match(r"\d+", printed[label]):
            yield stat, number[0]
    dice = printed["Hit Dice"].lower().replace("*", "")
    if points := re.search(r"([\dd]+) (?:hp|hit point)", dice):
        yield "hp", points[1]
    else:
        yield "hp", re.sub(r"^\d+", r"\g<0>d8", dice.split()[0])
    moves = re.findall(r"([A-Za-z]*) ?(\d+)", re.sub(r"\(.*?\)", "", printed["Movement"]))
    usual = [int(feet) for way, feet in moves if way.lower() in ("", "fly")]
    yield "speed", max(usual or [int(moves[0][1])])
    if level := re.search(r"\d+", printed["Save As"]):
        yield "save", 14 - int(level[0]) // 3  # The manual's ruling.


def _attacks(printed: Mapping[str, str], stats: Stats) -> Iterator[Difference]:
    listed, damage = printed.get("No. of Attacks", "1").lower(), printed["Damage"].lower()
    actions, notes = _named(stats, "action "), _named(stats, "note ")
    told = " ".join(notes.get(name, "") for name in actions)
    routine = actions.pop("multiattack", "").split(" or ")[0]
    hit_dice = printed["Hit Dice"].lower()
    stated = re.search(r"\(\+(\d+)\)", hit_dice) or re.match(r"(\d+)(?![\d/d]| h)", hit_dice)
    bonus = f"+{stated[1] if stated else 0}"
    rolls = re.findall(rf"({_ROLL})((?:(?!, | or \d).)*)", damage)
    for name, text in actions.items():
        if text.split(",")[0] != bonus:
            yield Difference(f"{name} is {text}, not {bonus}", is_told=False)
        noun = name.split()[-1][:4]
        own = [roll for roll, words in rolls if noun in words.split(" or ")[0]]
        allowed = own or [roll for roll, _ in rolls]
        if allowed and "".join(re.findall(_ROLL, text)) not in allowed:
            yield Difference(f"{name} is {text}, not {allowed}", damage in notes.get(name, ""))
    for roll, _ in rolls:
        if not any(roll in text for text in actions.values()) and roll not in told:
            yield Difference(f"{roll} is lost", is_told=False)
    # Every word must be in an action's name, or else be shown when an action is used.
    kept = f"{' '.join(actions)} {told}".replace("hoof", "hoof hooves")
    for word in sorted({*re.findall(r"[a-z]{3,}", f"{listed} {damage}")} - _FILLER):
        if word.removesuffix("s")[:5] not in kept and damage != "none":
            yield Difference(f"“{word}” is lost", is_told=False)
    made = sum(int(re.sub(r"\D", "", part) or 1) for part in routine.split("+")) if actions else 0
    if made != (due := _count(listed, damage)):
        what = f"makes {made} attacks, not {due}"
        yield Difference(what, is_told=listed in told or listed.split(", ")[-1] in told)


def _count(listed: str, damage: str) -> int:
    """Count the first choice's attacks. One that only has an effect, as a gaze does, is a note."""
    first = re.split(r" or \d", re.sub(r"\(.*?\)", "", listed))[0]
    counted = re.findall(r"(?:^|, )(\d+) ?([a-z]*)", first)
    effects = [entry for entry in damage.split(", ") if not re.search(r"\d", entry)]
    harmful = [int(n) for n, name in counted if not any(name[:3] in text for text in effects)]
    return sum(harmful) or int(damage != "none")


def _named(stats: Stats, kind: str) -> dict[str, str]:
    lower = {key.lower(): str(text).lower() for key, text in stats.items()}
    return {key.removeprefix(kind): text for key, text in lower.items() if key.startswith(kind)}


def main(path: str) -> int:
    tally: Counter[str] = Counter()
    for block in map(str.strip, Path(path).read_text("utf-8-sig").split("@@")):
        if not block:
            continue
        try:
            stats = RULESET.stats.parse_typed(block, {})
            if missing := RULESET.stats.missing(stats):
                raise Refused(f"It has no {missing[0].name}.")
            differences = compare(block, stats)
        except Refused as refusal:
            differences = [Difference(f"refused: {refusal}", is_told=True)]
        is_told = all(difference.is_told for difference in differences)
        verdict = "right" if not differences else "told" if is_told else "wrong in silence"
        tally[verdict] += 1
        if differences:
            print(f"{block.splitlines()[0]} ({verdict}):", "; ".join(d.what for d in differences))
    print(dict(tally))
    return int(tally["wrong in silence"] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
