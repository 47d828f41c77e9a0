"""Reading whom a stat block's action reaches: its area, or its distance."""

import re
from dataclasses import replace

from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.games.d20.actions.notation import Line

_FEET = r"(?: ?(?:ft\b\.?|feet))"
_SIZE = r"\b([0-9]{1,3})[- ]?(?:foot|feet|ft\.?)[- ]"
_CONE = re.compile(rf"{_SIZE}cone", re.I)
_CUBE = re.compile(rf"{_SIZE}(?:cube|square)\b", re.I)
_ROUND = re.compile(
    rf"{_SIZE}(?:radius|sphere|cylinder|circle|burst|emanation|aura)"
    rf"|radius of ([0-9]{{1,3}}){_FEET}",
    re.I,
)
_EMANATION = re.compile(rf"{_SIZE}(?:emanation|aura)", re.I)
_PLACE = r"(?:an?|that|the) (?:point|spot|space|location|impact)\b"
_ANOTHER = r"(?:an?|that|one|each|any|the (?:target|creature))\b"
_FROM_ITS_USER = re.compile(
    rf"\b(?:from|around|cent(?:er|r)ed on|radius of) (?!{_ANOTHER}|{_PLACE}|corners)[a-z]", re.I
)
_ELSEWHERE = re.compile(
    r"\b(?:(?:a|that|the) point|(?:from|on) (?:that creature|the target))\b", re.I
)
_ALL_WITHIN = re.compile(
    r"\b(?:each|every|all) (?:[\w'’-]+ ){0,2}?(?:creatures?|enem(?:y|ies)) (?:[\w'’]+ ){0,7}?"
    rf"within ([0-9]{{1,3}}){_FEET}(?: of (.*))?",
    re.I,
)
_POINT = re.compile(
    rf"\b(?:an?|one) (?:point|spot|space|location) [^.]{{0,50}}?within ([0-9]{{1,4}}){_FEET}", re.I
)
_AREA_WITHIN = re.compile(
    rf"(?:cube|square|cylinder|sphere|radius) within ([0-9]{{1,4}}){_FEET}", re.I
)
_CHOSEN = re.compile(r"\b(?:choice|chooses?|enemy|enemies|hostile|foes?|allies|ally)\b", re.I)
_SOME_KINDS = re.compile(
    r"\b(?:non-?\w+|isn['’]t|aren['’]t|not|except|other than|grappled)\b"
    r"|\b(?:each|every|all) (?!other |creature)",
    re.I,
)
_LINE = re.compile(
    rf"([0-9]{{1,3}})[- ](?:foot|ft\.?)[- ]line|([0-9]{{1,3}})(?:[- ]foot[- ]|{_FEET} )long\b",
    re.I,
)
_WIDTH = re.compile(rf"([0-9]{{1,2}})(?:[- ]foot[- ]|{_FEET} )wide", re.I)
_WITHIN = re.compile(rf"within ([0-9]{{1,4}}){_FEET}", re.I)


def with_extent(action: Line, words: str) -> Line:
    """Add the area. One that takes only some of those in it is a distance, for named targets."""
    area, point = _area(words), _POINT.search(words)
    whom = re.split(r"(?<!ft)\. (?=[A-Z](?!ailure))", words)[-1]
    if area is None or (_CHOSEN.search(whom) and area.has_point and not point):
        if (within := _WITHIN.search(words)) is None:
            return action
        feet = int(within[1])
        return replace(action, range=(feet, feet)) if point else replace(action, reach=feet)
    point = point or _AREA_WITHIN.search(words)
    far = int(point[1]) if point and area.shape in ("radius", "cube") else None
    if _CHOSEN.search(whom) or (area.shape == "emanation" and _SOME_KINDS.search(whom)):
        if far:
            return replace(action, range=(far + area.feet,) * 2)
        return replace(action, reach=area.feet)
    return replace(action, area=area, range=(far, far) if far else None)


def _area(words: str) -> Area | None:
    if cone := _CONE.search(words):
        return Area("cone", int(cone[1]))
    if (line := _LINE.search(words)) and (line[1] or _WIDTH.search(words)):
        width = _WIDTH.search(words)
        return Area("line", int(line[1] or line[2]), int(width[1]) if width else 5)
    has_point = _POINT.search(words) or _ELSEWHERE.search(words)
    if found := _ROUND.search(words):
        is_own = _EMANATION.search(words) or _FROM_ITS_USER.search(words)
        return Area(
            "emanation" if is_own and not has_point else "radius", int(found[1] or found[2])
        )
    if cube := _CUBE.search(words):
        return Area("cube", int(cube[1]))
    if around := _ALL_WITHIN.search(words):
        if _POINT.search(words, 0, around.start()) or re.match(_PLACE, around[2] or "", re.I):
            return Area("radius", int(around[1]))
        if not re.match(_ANOTHER, around[2] or "", re.I):
            return Area("emanation", int(around[1]))
    return None
