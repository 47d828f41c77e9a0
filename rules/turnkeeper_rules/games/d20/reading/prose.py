"""Reading an action as a fifth-edition stat block words it.

Only wordings that are sure are automated. If any words are left over, the whole text is kept as a
note of the action's name, which the GM is shown when the action is used.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model.state import End
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.actions import does, library
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import ACTION, Damage, Restore
from turnkeeper_rules.games.d20.actions.notation import Harm, Line, Save
from turnkeeper_rules.games.d20.terms import ANY_ABILITY, CONDITIONS, DAMAGE_TYPES, HOLDS, MAGICAL

_FEET = r"(?: ?(?:ft\b\.?|feet))"
# Dice with no count, or with a number in the thousands, are left to the note.
_DICE = rf"(?=[0-9])(?!\w*[0-9]{{4}}){DICE}(?: ?[-+] ?[0-9]{{1,3}})?"
_AMOUNT = rf"(?:[0-9]+ ?\(({_DICE})\)|({_DICE}|[0-9]{{1,4}}))"
_DAMAGE = rf"{_AMOUNT}(?: ({'|'.join(DAMAGE_TYPES)}))? damage"
_CONDITION = rf"({'|'.join(CONDITIONS)})"
_SUBJECT = r"(?:the target|the creature|it)"
_ROUNDS = {"round": 1, "minute": 10, "hour": 600}
_MOST_ROUNDS = 600
_ESCAPE = r" \(escape dc ([1-9][0-9]?)\)"
_UNTIL = (
    r" until the (?P<edge>start|end) of (?:(?P<bearer>its|their|the (?:target|creature)['’]s)"
    r"|your|[\w -]+['’]s?) next turn"
)
_ENDS: dict[tuple[str, bool], End] = {
    ("start", True): "bearer starts",
    ("end", True): "bearer next ends",
    ("start", False): "giver starts",
    ("end", False): "giver next ends",
}

_ATTACK = (
    r"(?:melee or ranged|melee|ranged)(?: weapon| (spell))? attack(?: roll)?: ?([-+] ?[0-9]{1,2})"
    r"(?: to hit)?"
)
_SAVE = (
    rf"must (?:make|succeed) (?:on )?an? dc ([0-9]{{1,2}}) ({ANY_ABILITY}) saving throw"
    r"(?: against (?:this magic|disease|poison))?"
)
_NEW_SAVE = rf"({ANY_ABILITY}) saving throw: dc ([0-9]{{1,2}})"
_REPEATS = (
    r"\.? ?(?:an?|the) (?:\w+ )?(?:creature|target) can repeat the saving throw at the end of each "
    r"of its turns, ending the (?:effect|\w+ condition) on itself on a success"
)
_TAKES = r"(?:,? taking|\. (?:a|the|each) (?:target|creature) takes) "
_ON_A_FAILURE = r"\. on a fail(?:ed save|ure), (?:(?:a|the|each) (?:target|creature)|it) takes "
_HALF_ON_A_SUCCESS = (
    r"\. on a success(?:ful save|ful one)?, (?:\w+ ){1,2}takes (?:only )?half"
    r"(?: as much| the)?(?: damage)?|,? or half as much(?: damage)? on a success(?:ful \w+)?"
)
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
_CHOSEN = re.compile(r"\b(?:choice|chooses?|enemy|enemies|hostile|foes?|allies|ally)\b", re.I)
_SOME_KINDS = re.compile(
    r"\b(?:non-?\w+|isn['’]t|aren['’]t|not|except|other than|grappled)\b"
    r"|\b(?:each|every|all) (?!other |creature)",
    re.I,
)
_LINE = re.compile(
    rf"([0-9]{{1,3}})[- ](?:foot|ft\.?)[- ]line|([0-9]{{1,3}})(?:-foot-|{_FEET} )long\b(?=.*wide)",
    re.I,
)
_WIDTH = re.compile(rf"([0-9]{{1,2}})(?:-foot-|{_FEET} )wide", re.I)
_WITHIN = re.compile(rf"within ([0-9]{{1,4}}){_FEET}", re.I)
_ONLY_THE_AREA = re.compile(
    r"the [\w -]+ (?:exhales|spits|breathes) [\w -]+?(?:ft\. [\w -]+?)*\. "
    r"each creature in (?:that|the) (?:area|line|cone) "
    rf"|each creature (?:in an? {_SIZE}\w+(?: sphere)?|within [0-9]+{_FEET} of you) ",
    re.I,
)
_ANOTHER_TIME = re.compile(
    r"\b(?:starts?|ends its turn|first time|attack|thrown|enters|when(?:ever)?|roars?)\b", re.I
)
"""Words before a save that show it is not rolled as the action is used."""


@dataclass
class Read:
    action: Line
    is_whole: bool
    """Nothing in the text is left for the GM."""
    two_handed: Line | None = None


class _Text:
    """A text that is read from its start."""

    def __init__(self, text: str) -> None:
        self.rest, self.has_skipped = text, False

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self.rest, re.I | re.A):
            self.rest = self.rest[found.end() :]
        return found

    def skip(self, pattern: str) -> None:
        """Pass over words that matter, though no rule acts on them."""
        self.has_skipped |= bool(self.take(pattern))

    @property
    def is_read(self) -> bool:
        return not self.has_skipped and not self.rest.strip(" .")


def attack(words: str) -> Read | None:
    """Read an action that has an attack roll."""
    text = _Text(words)
    if (head := text.take(_ATTACK)) is None:
        return None
    text.skip(r" ?\([^()]*\)")
    reach = text.take(rf",? reach ([0-9]{{1,3}}){_FEET}?")
    far = text.take(rf",? (?:or |and )?ranged? ([0-9]{{1,4}}){_FEET}?(?:/([0-9]{{1,4}}))?{_FEET}?")
    if not text.take(r"[.,]*(?: one (?:target|creature)[.,]?)? hit: ?"):
        text.skip(r".*?\bhit: ?")
    damage, two_handed = _damage_of_a_hit(text)
    action = Line(
        bonus=Formula.read(head[2]),
        harm=Harm(damage),
        reach=int(reach[1]) if reach and (far or int(reach[1]) > 5) else None,
        range=(int(far[1]), max(int(far[1]), int(far[2] or 0))) if far else None,
        properties=(MAGICAL,) if head[1] else (),
    )
    action = _with_rider(action, text)
    other = replace(action, harm=replace(action.harm, damage=two_handed), range=None)
    other = replace(other, reach=other.reach if (other.reach or 0) > 5 else None)
    return Read(action, text.is_read, other if two_handed else None)


def save(words: str) -> Read | None:
    """Read an action that calls for a save as it is used."""
    found = re.search(f"{_SAVE}|{_NEW_SAVE}", words, re.I)
    if found is None or _ANOTHER_TIME.search(before := words[: found.start()]):
        return None
    text = _Text(words[found.end() :])
    rolled = Save((found[2] or found[3])[:3].lower(), int(found[1] or found[4]))
    if found[3]:
        whom = text.take(r".*?\. failure: ")
        before += whom[0] if whom else text.rest.partition(". ")[0]
        text.has_skipped = not re.fullmatch(
            r", each creature in an? [\w ,-]+ "
            r"(?:cone|line|emanation originating from the \w+)\. failure: ",
            before,
            re.I,
        )
        rolled = _new_outcome(rolled, text)
    else:
        text.has_skipped = not _ONLY_THE_AREA.fullmatch(before)
        rolled = _outcome(rolled, text)
    action = _with_extent(Line(save=rolled), before)
    return Read(action, text.is_read and action.area is not None)


def healing(words: str) -> Read | None:
    text = _Text(words)
    touch = r"the [\w -]+ touches (?:another|a) creature[\w ]*\. the target (?:magically )?"
    if found := text.take(rf"{touch}regains {_AMOUNT} hit points"):
        return Read(Line(heals=Restore(Formula.read(found[1] or found[2])), reach=5), text.is_read)
    return None


def defence(words: str) -> Read | None:
    """Read a parry, or a success in place of a failed save."""
    text = _Text(words)
    if text.take(r"(?:if|when) [\w' -]+ fails a saving throw, \w+ can choose to succeed instead"):
        return Read(does.read("when failing a save, succeeds"), text.is_read)
    text.skip(r"if [^.,]+, |trigger: [^.]+ hit by a melee attack[^.]*\. response: ")
    parry = text.take(
        r"[\w' -]+ adds? ([1-9]) to \w+ ac against "
        r"(?:one melee attack that would hit \w+|that attack)"
    )
    if parry is None or "melee attack" not in words:
        return None
    gives = f"gives parrying (+{parry[1]} AC) until end of turn, once"
    sight = ", if it sees them" if re.search(r"\bsee\b", words) else ""
    return Read(does.read(f"reaction when hit, self, {gives}, if melee{sight}"), text.is_read)


def another(words: str, actions: Mapping[str, Line]) -> Read | None:
    """Read a text that only says to make one of these attacks."""
    found = re.fullmatch(
        r"(?:the )?(?:(?!and |then |can )[\w'-]+ ){1,4}(?:makes (?:an?|one)|uses its) "
        r"(?:([\w' -]+) attack|attack with its ([\w' -]+))\.?",
        words,
        re.I,
    )
    usable = (name for name, line in actions.items() if line.hurts and line.cost == ACTION)
    name = found and library.same_as(found[1] or found[2], usable)
    return Read(Line(routines=(((1, name),),)), True) if name else None


def _damage(text: _Text, before: str = "") -> tuple[Damage, ...]:
    found = text.take(before + _DAMAGE)
    return (Damage(Formula.read(found[1] or found[2]), (found[3] or "").lower()),) if found else ()


def _more_damage(text: _Text) -> tuple[Damage, ...]:
    parts: tuple[Damage, ...] = ()
    while len(parts) < 3 and (part := _damage(text, ",? plus ")):
        parts += part
    return parts


def _damage_of_a_hit(text: _Text) -> tuple[tuple[Damage, ...], tuple[Damage, ...]]:
    """Return the damage and, if it differs, that with two hands."""
    first, start = _damage(text), text.rest
    other = _damage(text, ",? (?:or )?")
    if not text.take(r" if (?:used|wielded) with two hands(?: to make a melee attack)?"):
        text.rest, other = start, ()
    more = _more_damage(text)
    if re.match(r" (?:if|when|while|against)\b", text.rest):
        more, text.has_skipped = more[:-1], True  # The last part does not always apply.
    return (*first, *more), other and (*other, *more)


def _with_rider(action: Line, text: _Text) -> Line:
    """Add the save or the condition that follows a hit, unless it spares some kinds of target."""
    start = r"(?:, and |\. |^)(?:if the target is a creature, )?"
    if found := text.take(rf"{start}{_SUBJECT} {_SAVE}"):
        return replace(action, save=_outcome(Save(found[2][:3].lower(), int(found[1])), text))
    if found := text.take(
        rf"{start}{_SUBJECT} (?:is|has the) (?:knocked )?{_CONDITION}(?: condition)?"
        rf"(?=(?: by webbing|{_ESCAPE}|{_UNTIL})?(?:\.|$))"
    ):
        harm = replace(action.harm, condition=found[1].lower())
        return replace(action, harm=_with_end(harm, text))
    return action


def _outcome(save: Save, text: _Text) -> Save:
    if re.match(_TAKES + _DAMAGE + r"(?: plus .*? damage)? on a fail", text.rest, re.I) and (
        damage := _damage(text, _TAKES)
    ):
        damage += _more_damage(text)
        text.take(" on a fail(?:ed save|ure)")
        half = text.take(",? or half as much(?: damage)? on a success(?:ful one)?")
        return replace(save, harm=Harm(damage), half=bool(half))
    if damage := _damage(text, _ON_A_FAILURE):
        harm = _with_condition(
            Harm(damage + _more_damage(text)), text, ",? and (?:is|has the) (?:knocked )?"
        )
        half = text.take(_HALF_ON_A_SUCCESS) or re.search(_HALF_ON_A_SUCCESS, text.rest, re.I)
        repeats = bool(harm.condition and _repeats(text))
        return replace(save, harm=harm, half=bool(half), repeats=repeats)
    damage = _damage(text, " or take ")
    harm = _with_condition(
        Harm(damage), text, " (?:or|and) (?:be|become|fall) (?:knocked |magically )?"
    )
    if re.search(
        r"\bhalf\b(?! \w+ (?:\w+ )?speed)", text.rest, re.I
    ):  # A success does something that was not read.
        return save
    return replace(save, harm=harm, repeats=bool(harm.condition and _repeats(text)))


def _new_outcome(save: Save, text: _Text) -> Save:
    damage = _damage(text) + _more_damage(text)
    harm = _with_condition(Harm(damage), text, r"(?:, and )?the target has the ")
    if not (half := text.take(r"\. success: half damage(?: only)?")):
        half = re.search("success: half damage", text.rest, re.I)
    return replace(save, harm=harm, half=bool(half))


def _with_condition(harm: Harm, text: _Text, before: str) -> Harm:
    if (found := text.take(rf"{before}{_CONDITION}(?: condition)?")) is None:
        return harm
    return _with_end(replace(harm, condition=found[1].lower()), text)


def _with_end(harm: Harm, text: _Text) -> Harm:
    if harm.condition in HOLDS and (escape := text.take(_ESCAPE)):
        harm = replace(harm, escape=int(escape[1]))
    if until := text.take(_UNTIL):
        return replace(harm, until=_ENDS[until["edge"].lower(), bool(until["bearer"])])
    lasting = re.match(r" for ([0-9]{1,3}) (round|minute|hour)s?", text.rest)
    if lasting and (rounds := int(lasting[1]) * _ROUNDS[lasting[2]]) <= _MOST_ROUNDS:
        text.rest = text.rest[lasting.end() :]
        return replace(harm, rounds=rounds or None)
    return harm


def _repeats(text: _Text) -> bool:
    return bool(text.take(_REPEATS) or re.search(_REPEATS, text.rest, re.I))


def _with_extent(action: Line, words: str) -> Line:
    """Add the area. One that takes only some of those in it is a distance, for named targets."""
    area, point = _area(words), _POINT.search(words)
    whom = re.split(r"(?<!ft)\. (?=[A-Z](?!ailure))", words)[-1]
    if area is None or (_CHOSEN.search(whom) and area.has_point and not point):
        if (within := _WITHIN.search(words)) is None:
            return action
        feet = int(within[1])
        return replace(action, range=(feet, feet)) if point else replace(action, reach=feet)
    far = int(point[1]) if point and area.shape in ("radius", "cube") else None
    if _CHOSEN.search(whom) or (area.shape == "emanation" and _SOME_KINDS.search(whom)):
        if far:
            return replace(action, range=(far + area.feet,) * 2)
        return replace(action, reach=area.feet)
    return replace(action, area=area, range=(far, far) if far else None)


def _area(words: str) -> Area | None:
    if cone := _CONE.search(words):
        return Area("cone", int(cone[1]))
    if (line := _LINE.search(words)) and "line" in words.lower():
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
