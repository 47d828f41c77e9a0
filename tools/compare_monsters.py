"""Import a file of fifth-edition monsters, and compare each with what the file says.

The patterns here share nothing with the bot's reader, so that they can find its mistakes. They
look at figures only: a condition, a range or an area is not compared.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from tools import monster_sources
from tools.monster_sources import Feature, Source
from turnkeeper.play.files import bestiary_files
from turnkeeper.play.files.statblocks import BadCells
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.actions import library, model
from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.sheet import COUNTER, NOTE, named
from turnkeeper_rules.games.d20.terms import CONDITIONS, DAMAGE_TYPES
from turnkeeper_rules.refusal import Refused

VERDICTS = RIGHT, FOR_THE_GM, WRONG, SILENT = (
    "wholly right and automated",
    "right, with a part for the GM",
    "wrong, with the text shown to the GM",
    "wrong in silence",
)

_TYPE = "|".join(DAMAGE_TYPES)
_DICE = r"\d+ ?d\d+(?: ?[-+] ?\d+(?:d\d+)?)*"
_AMOUNT = re.compile(
    rf"(?:\d+ ?\( ?)?(?P<dice>{_DICE})(?: ?\))?(?: (?:ongoing|magical|points of))?"
    rf"(?: ?(?P<type>{_TYPE}))?|\b(?P<flat>\d+) (?:ongoing )?(?P<flat_type>{_TYPE}) damage"
)
_TO_HIT = re.compile(r"([-+] ?\d+) to hit|attack(?: roll)?: ?([-+] ?\d+)")
_DC = re.compile(r"\bdc ?(\d+)")
_HALF = re.compile(r"\bhalf (?:as much|on a|(?:the |that |this )?damage)|\btakes? (?:only )?half\b")
_LIMITS = {
    "recharge": re.compile(r"recharges? (\d)"),
    "uses": re.compile(r"(\d+) ?/ ?(?:day|(?:short |long )?rest)|recharges? after"),
    "cost": re.compile(r"([2-9]) actions"),
}
_ONLY_SOMETIMES = (
    r"\b(?:if|while|when|whenever|until|ongoing|(?:start|beginning|end) of|for (?:each|every))\b"
    r"|\b(?:can(?! see| hear)|otherwise|in lieu|creature that (?!fails)\w+s)\b"
)
_FAILING = re.compile(r"\b(?:if|when) (?:it|the \w+|an? \w+|they) fails?(?! (?:\w+ ){0,3}by)")
_ASIDE = re.compile(r"\(with [^()]*\)")
_COUNTS = {"one": 1, "once": 1, "a": 1, "an": 1, "two": 2, "twice": 2, "three": 3, "four": 4}
_COUNTS |= {"five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_COUNT = re.compile(
    rf"\b({'|'.join(_COUNTS)})\b(?= (?:(?!of |can |with |makes )[\w'-]+ ){{0,4}}attacks?\b| times)"
    r"|\b(once|twice|(?:one|two|three|four)(?= with ))\b"
)
_CHOICE = re.compile(
    r"\. |\bor (?=it |makes |uses |attacks |throws |twice |one [^.]* and |(?:\w+ ){1,4}attacks)"
)


class Figure(NamedTuple):
    kind: str
    value: str = ""
    type: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self))


class Finding(NamedTuple):
    verdict: str
    where: str
    fault: str
    words: str = ""
    does: str = ""


def compare_file(data: bytes) -> dict[str, list[Finding]]:
    """Return the findings for each monster. One with none is wholly right."""
    try:
        found = bestiary_files.read(RULESETS["d20"], data)
    except BadCells as bad:
        found = bad.good
    imported = {_squashed(block.name): block.stats for block in found.blocks}
    return {
        source.name: list(compare(source, stats))
        if (stats := imported.get(_squashed(source.name)))
        else [Finding(WRONG, "entry", "not imported")]
        for source in monster_sources.read(data.decode("utf-8-sig"))
    }


def compare(source: Source, stats: Stats) -> Iterator[Finding]:
    yield from compare_fields(source, stats)
    actions = library.repertoire(tuple(stats.items())).actions
    for feature in source.features:
        yield from _compare_feature(feature, source, stats, actions)


def verdict_of(findings: list[Finding]) -> str:
    return max((finding.verdict for finding in findings), key=VERDICTS.index, default=RIGHT)


def compare_fields(source: Source, stats: Stats) -> Iterator[Finding]:
    notes = " ".join(named(stats, NOTE).values()).lower()
    for stat, number in source.numbers.items():
        unlisted = int(stats.get(stat[:3], 10)) // 2 - 5 if stat.endswith(" save") else None
        if number is not None and (read := stats.get(stat, unlisted)) != number:
            yield Finding(SILENT, stat, f"{read}, not {number}")
    if source.speeds and stats.get("speed") not in source.speeds | {0}:
        yield Finding(SILENT, "speed", f"{stats.get('speed')}, not one of {source.speeds}")
    for kind, text in source.defences.items():
        read = str(stats.get(kind, ""))
        for word in (*DAMAGE_TYPES, *CONDITIONS, "non.?magical"):
            is_said, is_read = (bool(re.search(rf"\b{word}\b", t)) for t in (text, read))
            if is_said and not is_read:
                verdict = FOR_THE_GM if re.search(word, notes) else SILENT
                yield Finding(verdict, kind, f"lacks {word}", text, read)
            elif is_read and not is_said and "magical" not in text:
                yield Finding(SILENT, kind, f"adds {word}", text, read)


def _compare_feature(
    feature: Feature, source: Source, stats: Stats, actions: Mapping[str, Action]
) -> Iterator[Finding]:
    text, heading = _plain(feature.text), _plain(feature.heading)
    names = [
        name
        for name, action in actions.items()
        if _stem(name) == _stem(heading) and action.cost in (feature.section, model.REACTION)
    ]
    names.sort(key=lambda name: (_squashed(name) != _squashed(heading), len(name)))
    notes = named(stats, NOTE)
    # A feature that is only a note counts as shown if the import names it.
    shown = [notes.get(names[0], "")] if names else RULESETS["d20"].stats.left_to_gm(stats).values()
    is_shown = any(_squashed(text) in _squashed(note) for note in shown)
    said = _figures_in(text) | _limits_in(heading)
    if is_multiattack := _stem(heading) == "multiattack":
        said[Figure("attacks")] = True
    does = " | ".join(str(stats.get(f"action {name}", "(the compendium's)")) for name in names)

    def finding(fault: str, *, is_wrong: bool) -> Finding:
        verdict = (WRONG if is_wrong else FOR_THE_GM) if is_shown else SILENT
        return Finding(verdict, feature.heading, fault, text, does)

    if "spellcasting" in heading and "spells" in stats:
        casting = {"DC": stats.get("spell dc"), "to hit": stats.get("spell attack")}
        said = {f: plain for f, plain in said.items() if f.value != str(casting.get(f.kind))}
    if not names:
        is_counter = _stem(heading) in map(_stem, named(stats, COUNTER))
        if lost := [f for f in said if not (is_counter and f.kind in _LIMITS)]:
            yield finding(f"only a note: {', '.join(map(str, lost))}", is_wrong=False)
        return
    main = actions[names[0]]
    done = _figures_of(main)
    if is_multiattack:
        if fault := _multiattack_fault(text, main, actions):
            yield finding(fault, is_wrong=not fault.startswith("lacks"))
        done.add(Figure("attacks"))
    borrowed = _borrowed(feature, source) if not any(f.kind == "damage" for f in said) else {}
    for figure in sorted(done):
        is_plain = _look_up(figure, borrowed | said)
        if is_plain is None and not (
            figure.kind in _LIMITS and re.search("rest|day|recharge|-level", f"{heading} {text}")
        ):
            yield finding(f"adds {figure}", is_wrong=True)
        elif is_plain is False and figure.kind == "damage":
            yield finding(f"always deals {figure}", is_wrong=True)
    done = done.union(*(_figures_of(actions[name]) for name in names))
    for figure, is_plain in said.items():
        is_shared = figure.kind in _LIMITS and main.counter
        if _look_up(figure, dict.fromkeys(done, True)) is None and not is_shared:
            yield finding(f"lacks {figure}", is_wrong=is_plain and _is_needed(figure, main, said))


def _is_needed(figure: Figure, action: Action, said: Mapping[Figure, bool]) -> bool:
    """Check whether an action resolves wrongly without a figure, whatever the GM is told."""
    if figure.kind == "damage":
        dcs = {f for f in said if f.kind == "DC"}
        is_first = figure == next(f for f in said if f.kind == "damage")
        return bool(action.steps) and (is_first or dcs <= _figures_of(action))
    if figure.kind == "half":
        return any(
            isinstance(step, model.SavingThrow) and model.Deal in map(type, step.on_failure)
            for step in action.every_step
        )
    return figure.kind in _LIMITS


def _look_up(figure: Figure, among: Mapping[Figure, bool]) -> bool | None:
    """Find a figure. Dice of no type are the same dice of any."""
    found = [
        is_plain
        for other, is_plain in among.items()
        if other[:2] == figure[:2]
        and (other.type == figure.type or not (other.type and figure.type))
    ]
    return any(found) if found else None


def _borrowed(feature: Feature, source: Source) -> dict[Figure, bool]:
    """Return the figures of the other actions that a feature may stand for."""
    others = (other for other in source.features if other != feature)
    return {figure: True for other in others for figure in _figures_in(_plain(other.text))}


def _figures_in(text: str) -> dict[Figure, bool]:
    """Return each figure of a text, and whether it holds on no further condition."""
    figures = {Figure("DC", dc): True for dc in _DC.findall(text)}
    if to_hit := _TO_HIT.search(text):
        figures[Figure("to hit", str(int((to_hit[1] or to_hit[2]).replace(" ", ""))))] = True
    if _HALF.search(text) and _DC.search(text):
        figures[Figure("half")] = True
    for sentence in re.split(
        r"(?<!ft)\. |hit: ", _ASIDE.sub("", _FAILING.sub("on a failure", text))
    ):
        for found in _AMOUNT.finditer(sentence):
            before, after = sentence[: found.start()], sentence[found.end() :]
            if before.endswith(", plus "):  # It adds to both of two alternatives.
                before = re.split(r",? or \d", before)[0]
            clause = re.split(r"[,;(]|\b(?:or|plus|and)\b", after)[0]
            type_ = found["type"] or found["flat_type"] or ""
            is_plain = not (
                re.search(_ONLY_SOMETIMES, f"{before} {found[0]} {clause}")
                or re.search(r"damage,? +or $", before)
            )
            amount = re.sub(r" |[-+] ?0$", "", found["dice"] or found["flat"])
            is_damage = type_ or clause.startswith(" damage")
            figure = Figure("damage" if is_damage else "dice", amount, type_)
            figures[figure] = is_plain or figures.get(figure, False)
    return figures


def _limits_in(heading: str) -> dict[Figure, bool]:
    found = ((kind, pattern.search(heading)) for kind, pattern in _LIMITS.items())
    return {Figure(kind, match[1] or "1"): True for kind, match in found if match}


def _figures_of(action: Action) -> set[Figure]:
    figures = {Figure("cost", str(action.legendary))} if action.legendary > 1 else set()
    if limit := action.limit:
        kind = "recharge" if limit.recharge else "uses"
        figures.add(Figure(kind, str(limit.recharge or limit.most)))
    for step in action.every_step:
        match step:
            case model.AttackRoll(bonus):
                figures.add(Figure("to hit", str(bonus.flat)))
            case model.Deal(parts, halved):
                figures |= {Figure("damage", str(part.formula), part.type) for part in parts}
                figures |= {Figure("half")} if halved else set()
            case model.SavingThrow(_, dc):
                figures.add(Figure("DC", str(dc)))
            case model.Restore(formula) if formula and formula.dice:
                figures.add(Figure("dice", str(formula)))
            case model.Give(save=save, escape=escape):
                figures |= {Figure("DC", str(dc)) for dc in (save and save[1], escape) if dc}
    return figures


def _multiattack_fault(text: str, action: Action, actions: Mapping[str, Action]) -> str | None:
    """Compare the number of attacks in each routine with the numbers that the text allows."""
    allowed: list[set[int]] = []
    text = re.sub(
        r"^(the (?:(?!makes )[\w-]+ )+attacks) with(?=[^.]* twice)", r"\1 once with", text
    )
    for choice in _CHOICE.split(text):
        counts = [_COUNTS[a or b] for a, b in _COUNT.findall(choice.partition(":")[0])]
        allowed += [{sum(counts), counts[0]} if "only" in choice else {sum(counts)}] * bool(counts)
    made = set()
    for routine in action.routines:
        parts = [(count, actions[library.same_as(n, actions) or n]) for count, n in routine]
        rolls = sum(count for count, part in parts if part.bonus)
        totals = {rolls, sum(count for count, _ in parts)}
        is_swap = re.search("replace|in place of|instead", text)
        if allowed and not is_swap and not totals & set().union(*allowed):
            return f"makes {rolls} attacks"
        made |= totals
    return f"lacks {max(allowed[0])} attacks" if allowed and not made & allowed[0] else None


def _plain(text: str) -> str:
    text = re.sub(r"<[^<>]*>|[*_]", "", text).lower()
    return " ".join(re.sub("[−–]", "-", text).split())


def _squashed(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", _plain(text))


def _stem(name: str) -> str:
    return _squashed(re.sub(r"\(.*|\bplus\b", "", name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list the N worst faults")
    arguments = parser.parse_args()
    try:
        monsters = compare_file(arguments.file.read_bytes())
    except Refused as refusal:
        parser.exit(1, f"{refusal}\n")
    faults = [(name, finding) for name, findings in monsters.items() for finding in findings]
    faults.sort(key=lambda fault: -VERDICTS.index(fault[1].verdict))
    for name, (verdict, where, fault, words, does) in faults[: arguments.show]:
        print(f"{name}, {where}: {fault} [{verdict}]\n  says: {words}\n  does: {does}")
    counts = Counter(map(verdict_of, monsters.values()))
    for verdict in VERDICTS:
        print(f"{counts[verdict]:5} {counts[verdict] / max(1, len(monsters)):6.1%}  {verdict}")


if __name__ == "__main__":
    main()
