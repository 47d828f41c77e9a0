"""Reading what an action does, as people type it: `+5, 1d8+3 slashing, reach 10`."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.terms import ANY_ABILITY, CONDITIONS, DAMAGE_TYPES, PROPERTIES
from turnkeeper_rules.refusal import Refused, Unclear

from . import formulas
from .formulas import Formula
from .model import Action, Damage, Harm, Limit, Routine, Save

LONGEST = 400
MOST_PARTS = 4
"""Of one action's damage."""
EXAMPLES = "+5, 1d8+3 slashing · DC 15 dex, 8d6 fire, half · heals 2d4+2 · Bite + 2 Claw"

Match = re.Match[str]
_Apply = Callable[[Action, Match], Action]

_FEET = r"(?: ?-?(?:ft\b\.?|feet|foot|'))?"
_NUMBER = r"([0-9]{1,4})\b"
_SAVE = r"(?: sav(?:e|ing throw))?"
_SHAPES = {
    **dict.fromkeys(("radius", "sphere", "cylinder", "circle", "burst"), "radius"),
    **dict.fromkeys(("cube", "square"), "cube"),
    **dict.fromkeys(("emanation", "aura"), "emanation"),
    "cone": "cone",
    "line": "line",
}
"""The map is flat, so a sphere is a radius and a square is a cube."""
_SHAPE = "|".join(_SHAPES)
_DAMAGE = (
    rf"(?:(?:damage|dmg):? )?(?:[0-9]+ ?\((?P<inner>{formulas.PATTERN})\)"
    rf"|(?P<formula>{formulas.PATTERN}))"
    rf"(?: ?\[?(?P<type>{'|'.join(DAMAGE_TYPES)})\b\]?)?(?P<word> (?:damage|dmg)\b)?"
)
_LIMIT = (
    r"\(?(?:(?:(?P<most>[1-9][0-9]{0,3}|once|twice)(?: uses?| times)? ?(?:/|per |a ) ?"
    r"|recharges? (?:on|after) (?:a )?)"
    r"(?P<rest>short(?: or long)? rest|long rest|day|[sl]r)"
    r"|recharges?(?: on)? (?P<recharge>[2-6])(?: ?- ?6)?)\b\)?"
)
_BETWEEN = re.compile(rf"(?:[\s,;.]|\b(?:plus|and|or|then|with)\b|\+ ?(?={DICE}))*", re.I)
_PART = re.compile(
    r"(?:([0-9]{1,2}) ?(?:[x×*] ?(?<=[ ×*]))?)?(\D.*?)(?: [x×] ?([0-9]{1,2}))?", re.I
)
_MISLEADING = {
    rf"(?<=[0-9]){DICE}[^,]*,? or (?:[0-9]+ ?\()?{DICE}": (
        "An action has one damage. Save the other as a second action, or join them with “plus”."
    ),
    rf"^{formulas.BONUS} ?[-+] ?{DICE}": (
        "An attack bonus has no dice. Put a comma before the damage, or roll a die that helps "
        "with /roll, and give it as the attack's “modifier”."
    ),
    rf"^dc ?[0-9]+\b(?!,? (?:{ANY_ABILITY})\b)": "Give a number and its ability, as in DC 15 dex.",
}
"""Texts that would be read as something that they do not mean, with what to do instead."""
_ALWAYS_HITS = re.compile(r"\b(?:always|auto)[ -]?hits?\b", re.I)
_clauses: list[tuple[re.Pattern[str], _Apply]] = []


@lru_cache(maxsize=2048)
def read(text: str) -> Action:
    """Read an action, or refuse. Whether the actions that it names exist is not checked."""
    if len(text) > LONGEST:
        raise Refused(f"Keep what an action does to {LONGEST} characters. The rest can be a note.")
    plain = " ".join(plain_minus(text).split())
    for pattern, advice in _MISLEADING.items():
        if re.search(pattern, plain, re.I):
            raise Refused(advice)
    clauses, is_sure = _ALWAYS_HITS.subn("", plain)
    action, rest = _with_clauses(Action(), clauses)
    only_looks_like_an_area = action.area and not _does_something(action)  # As `2 Burst` does.
    if (rest or only_looks_like_an_area) and (multiattack := _multiattack(plain)):
        return multiattack
    if rest or not plain:
        raise Refused(f"I don't understand {quote(rest)} in an action. Write it like: {EXAMPLES}.")
    _require_sense(action, text)
    if action.harm != Harm() and not (action.bonus or is_sure):
        question = f"{quote(text)} has no attack bonus and no save. Start it with one, such as +5."
        raise Unclear(question, [f"+0, {text}", f"always hits, {text}"], text)
    return action


@lru_cache(maxsize=256)
def read_damage(text: str) -> tuple[Damage, ...]:
    """Read damage on its own, such as `2d6` or `1d8 radiant`."""
    plain = " ".join(plain_minus(text[:LONGEST]).split()).removeprefix("+")
    action, rest = _with_clauses(Action(), f"{plain} damage" if plain.isdigit() else plain)
    if rest or not action.harm.damage or action != Action(harm=Harm(action.harm.damage)):
        raise Refused(f"{quote(text)} is no damage. Write it like 2d6, or 1d8 radiant.")
    return action.harm.damage


@lru_cache(maxsize=256)
def read_limit(text: str) -> Limit:
    """Read a counter, such as `3 per short rest` or `recharge 5`. A plain `3` is per long rest."""
    if found := re.fullmatch(r"([1-9][0-9]{0,3})(,? never refilled)?", text, re.I):
        return Limit(int(found[1]), None if found[2] else "long")
    if found := re.fullmatch(_LIMIT, " ".join(plain_minus(text).split()), re.I):
        return _limit_of(found)
    raise Refused(f"{quote(text)} is no counter. Write it like 3, 3 per long rest or recharge 5.")


@lru_cache(maxsize=2048)
def read_named(name: str, text: str) -> Action:
    """Read an action. If its text has no limit, it has any that is in its name."""
    action = read(text)
    return action if action.limit else replace(action, limit=limit_in(name))


def limit_in(name: str) -> Limit | None:
    """Find a limit in a name, such as `Spit (Recharge 5-6)`."""
    found = re.search(rf"\b{_LIMIT}", plain_minus(name), re.I)
    return _limit_of(found) if found else None


def name_of(typed: str, what: str) -> str:
    """Clean the name of an action or a counter, which other actions must be able to hold."""
    name = clean(typed, f"{what}'s name", limits.LABEL_LENGTH)
    if not name[0].isalpha() or re.search(r"[:;,+]| or ", name, re.I):
        raise Refused(
            f"{quote(name)} cannot name an action or a counter. "
            "Start with a letter, and leave out : ; , + and the word “or”."
        )
    return name


def _with_clauses(action: Action, text: str) -> tuple[Action, str]:
    """Apply each clause in turn. Return also the text from the first that is not understood."""
    while text := text[_skipped(text) :]:
        found, apply = next(((m, f) for p, f in _clauses if (m := p.match(text))), (None, None))
        if found is None or apply is None or (changed := apply(action, found)) == action:
            break
        action, text = changed, text[found.end() :]
    return action, text


def _skipped(text: str) -> int:
    found = _BETWEEN.match(text)
    return found.end() if found else 0


def _clause(pattern: str) -> Callable[[_Apply], _Apply]:
    """Declare a clause. One that does not fit the action so far returns it as it is."""

    def declare(apply: _Apply) -> _Apply:
        _clauses.append((re.compile(pattern, re.I | re.A), apply))
        return apply

    return declare


@_clause(rf"(?:1?d20 ?|to hit:? ?)?({formulas.BONUS})(?: to hit)?|{_NUMBER} to hit")
def _bonus(action: Action, found: Match) -> Action:
    return action if action.bonus else replace(action, bonus=Formula.read(found[1] or found[2]))


@_clause(rf"dc:? ?([0-9]{{1,2}}),? ({ANY_ABILITY})\b{_SAVE}")
def _dc(action: Action, found: Match) -> Action:
    return _with_save(action, Save(found[2][:3].lower(), int(found[1])))


@_clause(rf"({ANY_ABILITY}){_SAVE},? (?:dc:? ?)([0-9]{{1,2}})\b")
def _dc_last(action: Action, found: Match) -> Action:
    return _with_save(action, Save(found[1][:3].lower(), int(found[2])))


@_clause(r"save ends")
def _save_ends(action: Action, found: Match) -> Action:
    save = action.save
    return replace(action, save=replace(save, repeats=True)) if save and save.dc else action


@_clause(r"(?:(?:save )?for )?half(?: damage)?(?: on (?:an? )?(?:save|success))?\b")
def _half(action: Action, found: Match) -> Action:
    action = _with_save(action, Save()) if found[0].lower().startswith("save") else action
    return replace(action, save=replace(action.save, half=True)) if action.save else action


@_clause(r"save(?: (?:vs\.?|versus) [a-z]+)?\b")
def _old_school_save(action: Action, found: Match) -> Action:
    return _with_save(action, Save())


@_clause(rf"heal(?:s|ing)?:? ({formulas.PATTERN})( temp(?:orary)?\b)?(?: hp| hit points)?")
def _heals(action: Action, found: Match) -> Action:
    healing = replace(action, heals=Formula.read(found[1]), temporary=bool(found[2]))
    return action if action.heals else healing


@_clause(rf"reach:? {_NUMBER}{_FEET}|(?:melee|touch)\b")
def _reach(action: Action, found: Match) -> Action:
    return replace(action, reach=int(found[1] or 5))


@_clause(
    rf"\(?(?:ranged?:? |(thrown) |(?=[0-9]+/[0-9])){_NUMBER}{_FEET}(?: ?/ ?{_NUMBER}{_FEET})?\)?"
)
def _range(action: Action, found: Match) -> Action:
    normal, long = sorted((int(found[2]), int(found[3] or found[2])))
    return replace(action, range=(normal, long), reach=action.reach or (5 if found[1] else None))


@_clause(
    rf"({_SHAPE}):?(?: radius)? ([0-9]{{1,4}})(?![0-9d]){_FEET}"
    rf"(?:(?: by | ?[x×] ?){_NUMBER}{_FEET})?(?: radius)?"
    rf"|([0-9]{{1,4}}){_FEET}[ -](?:long[ -])?({_SHAPE})\b(?:[ -](sphere|cylinder|emanation))?"
)
def _area(action: Action, found: Match) -> Action:
    shape = _SHAPES[(found[1] or found[6] or found[5]).lower()]
    feet, width = int(found[2] or found[4]), found[3] and int(found[3])
    if width and shape != "line" and width != feet:
        raise Refused(f"Only a line has a width. Give a {shape} one size, as in {shape} {feet}.")
    area = Area(shape, feet, width) if width and shape == "line" else Area(shape, feet)
    return action if action.area else replace(action, area=area)


@_clause(r"(magic|silver|adamantine)(?:al|ed)?\b")
def _property(action: Action, found: Match) -> Action:
    name = next(each for each in PROPERTIES if each.startswith(found[1].lower()))
    return replace(action, properties=tuple(dict.fromkeys((*action.properties, name))))


@_clause(_LIMIT)
def _limit(action: Action, found: Match) -> Action:
    return action if action.limit else replace(action, limit=_limit_of(found))


@_clause(r"uses ([^,;]+)")
def _counter(action: Action, found: Match) -> Action:
    return action if action.counter else replace(action, counter=name_of(found[1], "counter"))


@_clause(
    rf"(?:knocked )?({'|'.join(CONDITIONS)})\b(?:(?: for)? ([1-9][0-9]?[0-9]?) (round|min)\w*)?"
)
def _condition(action: Action, found: Match) -> Action:
    harm, rounds = _last_harm(action), int(found[2]) if found[2] else None
    if rounds and found[3].lower() == "min":
        rounds = min(999, 10 * rounds)
    changed = replace(harm, condition=found[1].lower(), rounds=rounds)
    return action if harm.condition else _with_last_harm(action, changed)


@_clause(_DAMAGE)
def _damage(action: Action, found: Match) -> Action:
    formula, harm = Formula.read(found["inner"] or found["formula"]), _last_harm(action)
    if not (formula.dice or formula.stats or found["type"] or found["word"]):
        return action  # A bare number could be anything.
    if len(harm.damage) >= MOST_PARTS:
        raise Refused(f"An action's damage can have {MOST_PARTS} parts. Gather its dice.")
    part = Damage(formula, (found["type"] or "").lower())
    return _with_last_harm(action, replace(harm, damage=(*harm.damage, part)))


def _with_save(action: Action, save: Save) -> Action:
    """Damage that comes before a save, and after no attack roll, is that of the save."""
    if action.save:
        return action
    if action.bonus:
        return replace(action, save=save)
    return replace(action, harm=Harm(), save=replace(save, harm=action.harm))


def _last_harm(action: Action) -> Harm:
    return action.save.harm if action.save else action.harm


def _with_last_harm(action: Action, harm: Harm) -> Action:
    if action.save:
        return replace(action, save=replace(action.save, harm=harm))
    return replace(action, harm=harm)


def _limit_of(found: Match) -> Limit:
    if found["recharge"]:
        return Limit(1, "short", int(found["recharge"]))
    most = (found["most"] or "1").lower()
    rest = found["rest"].lower()
    return Limit(
        int({"once": "1", "twice": "2"}.get(most, most)),
        "short" if rest.startswith("s") else "long",
    )


def _multiattack(text: str) -> Action | None:
    """Read names and counts, such as `Bite + 2 Claw or 3 Spike`, and any limit after them."""
    limited = re.search(rf"[,; ]+(?:{_LIMIT}|uses [^,;]+)$", text, re.I)
    names, clauses = (text[: limited.start()], limited[0]) if limited else (text, "")
    routines: list[Routine] = []
    for routine in re.split(r",? or ", names, flags=re.I):
        parts = [_PART.fullmatch(each.strip()) for each in re.split(r"[+,]", routine)]
        if not all(
            each and each[2][0].isalpha() and not re.search(rf"{DICE}|^dc ?[0-9]", each[0], re.I)
            for each in parts
        ):
            return None
        routines.append(tuple((int(m[1] or m[3] or 1), m[2]) for m in parts if m))
        if (
            not all(n for n, _ in routines[-1])
            or sum(n for n, _ in routines[-1]) > limits.ATTACKS_AT_ONCE
        ):
            raise Refused(f"A multiattack makes 1 to {limits.ATTACKS_AT_ONCE} attacks.")
    return _with_clauses(Action(routines=tuple(routines)), clauses)[0]


def _does_something(action: Action) -> bool:
    return bool(action.harm != Harm() or action.save or action.heals or action.bonus)


def _require_sense(action: Action, typed: str) -> None:
    hurts = action.harm != Harm() or action.save
    if action.heals and (hurts or action.bonus):
        raise Refused("An action either heals or harms. Save the two as separate actions.")
    if action.bonus and action.area:
        raise Refused("An attack roll has one target. For an area, give a DC instead.")
    if not _does_something(action):
        raise Refused(f"{quote(typed)} does nothing. Write it like: {EXAMPLES}.")
