"""The clauses of a `does`. Each is a pattern, and what that adds to the line."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.effects import effect_text, modifiers
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model.state import End
from turnkeeper_rules.core.parsing.names import clean, pick
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.effects import facts
from turnkeeper_rules.games.d20.effects.vocabulary import Vocabulary
from turnkeeper_rules.games.d20.effects.wielding import WEAPON_TRAITS
from turnkeeper_rules.games.d20.terms import (
    ANY_ABILITY,
    CONDITIONS,
    DAMAGE_TYPES,
    HOLDS,
    MISSILES,
    PROPERTIES,
    SKILLS,
)
from turnkeeper_rules.refusal import Refused

from . import formulas, steps, zone_details  # noqa: F401 - Importing the steps declares their clauses.
from .formulas import Formula
from .model import (
    ACTION,
    BRACKETS,
    FREE,
    LEGENDARY,
    Alter,
    Clause,
    Contest,
    Damage,
    Escape,
    Gain,
    Lift,
    Limit,
    Restore,
    Supply,
    When,
    outcomes_of,
)
from .notation import ROUNDS_IN, Harm, Line, Save
from .steps.branches import Provided

MOST_PARTS = 4
"""Of one action's damage."""
MOST_MISSILES = 12

Match = re.Match[str]
_Apply = Callable[[Line, Match], Line]

_FEET = r"(?: ?-?(?:ft\b\.?|feet|foot|'))?"
_NUMBER = r"([0-9]{1,4})\b"
_SAVE = r"(?: sav(?:e|ing throw))?"
_SHAPES = {
    **dict.fromkeys(("radius", "sphere", "cylinder", "circle", "burst"), "radius"),
    **dict.fromkeys(("cube", "square"), "cube"),
    **dict.fromkeys(("emanation", "aura"), "emanation"),
    "cone": "cone",
    "line": "line",
    "wall": "wall",
}
"""The map is flat, so a sphere is a radius and a square is a cube."""
_SHAPE = "|".join(_SHAPES)
_DAMAGE = (
    rf"(?:(?:damage|dmg):? )?(?:[0-9]+ ?\((?P<inner>{formulas.PATTERN})\)"
    rf"|(?P<formula>{formulas.PATTERN}))"
    rf"(?: ?\[?(?P<type>{'|'.join(DAMAGE_TYPES)})\b\]?)?(?P<word> (?:damage|dmg)\b)?"
)
LIMIT = (
    r"\(?(?:(?:(?P<most>[1-9][0-9]{0,3}|once|twice)(?: uses?| times)? ?(?:/|per |a ) ?"
    r"|recharges? (?:on|after) (?:a )?)"
    r"(?P<rest>short(?: or long)? rest|long rest|day|[sl]r|rest)"
    r"|recharges?(?: on)? (?P<recharge>[2-6])(?: ?- ?6)?)\b\)?"
)
_BETWEEN = re.compile(rf"(?:[\s,;.]|\b(?:plus|and|or|then|with)\b|\+ ?(?={DICE}))*", re.I)
_LONGEST_HOURS = 240
_DURATION = r"(?P<count>[1-9][0-9]{0,5}|an?|one) (?P<unit>round|min|hour|hr)\w*"
_UNTIL = (
    r"until (?:the )?(?:start of |(?P<end>end of ))?(?:my |your |the |this |(?P<its>its |their ))?"
    r"(?P<next>next )?turn\b"
)
_SKILL = "|".join(SKILLS)
_I = r"(?:(?:i am|you are|it is) )?"
_MOMENTS: dict[When, str] = {
    "hit": rf"{_I}hit(?: by an attack)?",
    "targeted by a spell": rf"{_I}targeted(?: by a spell)?",
    "taking damage": rf"{_I}(?:taking damage|damaged|hurt)|(?:i|you) take damage",
    "a foe leaves reach": r"(?:a foe|someone|an enemy) leaves (?:my |your |its )?reach",
    "a spell is cast": r"a spell is cast|(?:a foe|a creature|an enemy|someone) casts(?: a spell)?",
    "failing a save": r"failing a save|(?:i|you|it) fails? a save|a save fails",
    "hitting": r"hitting(?: someone)?|(?:i|you) hit|it hits",
    "attacked": rf"{_I}attacked",
    "attacking": r"attacking",
    "an ally is attacked": r"an ally is attacked",
    "its turn starts": r"(?:its|my|your) turn starts",
    "its turn ends": r"(?:its|my|your) turn ends",
    "dropping": r"dropping(?: to 0(?: hp)?)?",
    "it dies": r"it dies|i die|you die",
    "missing": r"missing|(?:i|you) miss|it misses",
    "a foe hits": r"(?:a foe|an enemy) hits",
    "a foe would fell an ally": r"a foe would fell an ally",
    "failing a check": r"failing a check|(?:i|you|it) fails? a check",
    "felling a foe": r"felling a foe",
    "resting": r"resting",
}
_clauses: list[tuple[re.Pattern[str], _Apply]] = []


def name_of(typed: str, what: str) -> str:
    """Clean the name of an action or a counter, which other actions must be able to hold."""
    name = clean(typed, f"{what}'s name", limits.LABEL_LENGTH)
    if not name[0].isalpha() or re.search(r"[:;,+]| or ", name, re.I):
        raise Refused(
            f"{quote(name)} cannot name an action or a counter. "
            "Start with a letter, and leave out : ; , + and the word “or”."
        )
    return name


def apply_all(line: Line, text: str) -> tuple[Line, str]:
    """Apply each clause in turn. Return also the text from the first that is not understood."""
    while text := text[_skipped(text) :]:
        found, apply = next(((m, f) for p, f in _clauses if (m := p.match(text))), (None, None))
        if found is None or apply is None or (changed := apply(line, found)) == line:
            break
        line, text = changed, text[found.end() :]
    return line, text


def _skipped(text: str) -> int:
    found = _BETWEEN.match(text)
    return found.end() if found else 0


def _clause(pattern: str) -> Callable[[_Apply], _Apply]:
    """Declare a clause. One that does not fit the action so far returns it as it is."""

    def declare(apply: _Apply) -> _Apply:
        _clauses.append((re.compile(pattern, re.I | re.A), apply))
        return apply

    return declare


def _add_step(kind: type[Clause], line: Line, found: Match) -> Line:
    step, harm = kind.read(found), _last_harm(line)
    if step.needs_condition and not harm.condition:
        raise Refused(f"Give a condition before {quote(found[0])}, which lasts as long as that.")
    if outcomes_of(step) and not line.save:
        raise Refused(f"Give a save before {quote(found[0])}, such as DC 13 con.")
    if isinstance(step, Provided):
        facts.require_known([step.fact])
    if kind.follows_roll and (line.bonus or line.save or line.contest):
        return _with_last_harm(line, replace(harm, steps=tuple(dict.fromkeys((*harm.steps, step)))))
    return _with_step(line, step)


for _kind in Clause.__subclasses__():
    _clause(_kind.pattern)(partial(_add_step, _kind))


@_clause(rf"grants (?P<name>[^,;\[\]]+?) ?{BRACKETS}")
def _grants(line: Line, found: Match) -> Line:
    harm = _last_harm(line)
    if not harm.condition:
        raise Refused(
            "Give a condition before “grants”. The action lasts for as long as that does."
        )
    grants = dict(harm.grants) | {name_of(found["name"], "action"): found[2].strip()}
    return _with_last_harm(line, replace(harm, grants=tuple(grants.items())))


@_clause(
    r"gives? (?P<name>[^\d\s+-](?:(?! or )[^,;.()+])*?)"
    r"(?: ?\((?P<effect>[^()]*)\)|(?=$|[,;.]| for | until ))"
    rf"(?: for {_DURATION})?"
)
def _gives(line: Line, found: Match) -> Line:
    name = conditions.name_of(found["name"])
    effect = effect_text.read(Vocabulary(), name, found["effect"]) if found["effect"] else None
    return _with_condition(line, found, condition=name, effect=effect, is_gift=True)


@_clause(
    r"(?:as )?(?:an? )?(bonus action|reaction|passive|no action|one attack)\b|free(?: action|(?=,))"
)
def _cost(line: Line, found: Match) -> Line:
    return replace(line, cost=(found[1] or FREE).lower(), legendary=1)


@_clause(
    r"(?:([1-9]) )?legendary(?: actions?)?\b(?: \(?(?:costs )?([1-9])\b(?![d/])\)?)?"
    r"(?! (?!when )[a-z])"
)
def _legendary(line: Line, found: Match) -> Line:
    return replace(line, cost=LEGENDARY, legendary=int(found[1] or found[2] or 1))


@_clause(r"when (?P<moment>[^,;.]+?)(?=$|[,;.]| if | unless )")
def _trigger(line: Line, found: Match) -> Line:
    typed = found["moment"].lower()
    moment = next((name for name, words in _MOMENTS.items() if re.fullmatch(words, typed)), None)
    if moment is None:
        known = listing([f"when {name}" for name in _MOMENTS], "or", most=len(_MOMENTS))
        raise Refused(f"The bot cannot stop {quote(found[0])}. It can stop {known}.")
    return replace(line, trigger=moment, cost=FREE if line.cost == ACTION else line.cost)


@_clause(r"(?:if|unless) [^,;.]+")
def _facts(line: Line, found: Match) -> Line:
    _, clauses = modifiers.with_facts(f" {found[0].lower()}")
    facts.require_known(clauses)
    if not line.trigger and all(map(facts.are_of_the_target, clauses)):
        return replace(line, only=(*line.only, *clauses))
    return replace(line, facts=(*line.facts, *clauses))


@_clause(r"(?:on |range:? )?(?:your|my|it)?self\b")
def _self(line: Line, found: Match) -> Line:
    return replace(line, on_self=True)


@_clause(r"(?:up to )?([1-9][0-9]?) (?:targets?|creatures?)\b")
def _targets(line: Line, found: Match) -> Line:
    return replace(line, most_targets=int(found[1]))


@_clause(r"(?:only )?(?:(all(?:y|ies)|friends)|foes|enemies) only\b")
def _side(line: Line, found: Match) -> Line:
    return replace(line, side="allies" if found[1] else "foes")


@_clause(rf"([1-9][0-9]?) ({'|'.join(name + '?' for name in MISSILES)})(?=,)")
def _missiles(line: Line, found: Match) -> Line:
    if int(found[1]) > MOST_MISSILES:
        raise Refused(f"An action can have {MOST_MISSILES} {found[2]}.")
    return replace(line, missiles=(int(found[1]), f"{found[2].lower().removesuffix('s')}s"))


@_clause(r"(?:zone|aura) ?\((?P<details>[^()]*)\)|zone\b")
def _zone(line: Line, found: Match) -> Line:
    return replace(line, zone=zone_details.read((found["details"] or "").lower()))


@_clause(r"conc(?:entration)?\b")
def _concentration(line: Line, found: Match) -> Line:
    return replace(line, concentration=True)


@_clause(
    r"cantrip\b|(?:(?:spell )?level ([0-9])|([1-9])(?:st|nd|rd|th)[ -]level)\b(?: spell)?"
    r"|(spell)\b(?! [a-z])"
)
def _level(line: Line, found: Match) -> Line:
    return replace(line, level=int(found[1] or found[2] or bool(found[3])))


@_clause(rf"(?:for|up to|lasts) {_DURATION}")
def _duration(line: Line, found: Match) -> Line:
    return replace(line, rounds=_rounds(found))


@_clause(_UNTIL)
def _until(line: Line, found: Match) -> Line:
    harm = _last_harm(line)
    return _with_last_harm(line, replace(harm, until=_end(found))) if harm.condition else line


@_clause(r"once (?:per|a|each) turn\b")
def _once_per_turn(line: Line, found: Match) -> Line:
    return replace(line, once_per_turn=True)


@_clause(r"(?:(?:used|works) once|until used|once(?! ?(?:/|per |a )))\b")
def _once(line: Line, found: Match) -> Line:
    harm = _last_harm(line)
    return _with_last_harm(line, replace(harm, once=True)) if harm.condition else line


@_clause(r"\(?escape dc ?([1-9][0-9]?)\b\)?")
def _escape_dc(line: Line, found: Match) -> Line:
    harm = _last_harm(line)
    escapable = replace(harm, escape=int(found[1]))
    return _with_last_harm(line, escapable) if harm.condition in HOLDS else line


@_clause(rf"push(?:e[sd])? ([1-9][0-9]{{0,2}})\b{_FEET}")
def _push(line: Line, found: Match) -> Line:
    return _with_last_harm(line, replace(_last_harm(line), push=int(found[1])))


@_clause(rf"({_SKILL}) against (?:passive perception|((?:{_SKILL})(?: or (?:{_SKILL}))?))")
def _contest(line: Line, found: Match) -> Line:
    against = tuple(found[2].lower().split(" or ")) if found[2] else ()
    return replace(line, contest=Contest(found[1].lower(), against))


@_clause(r"(?:ends|cures) ([a-z]+(?: or [a-z]+){0,9})(?=$|[,;.])")
def _lift(line: Line, found: Match) -> Line:
    return _with_step(line, Lift(tuple(map(conditions.name_of, found[1].split(" or ")))))


@_clause(r"(extra dash|extra action|escapes)\b")
def _gain(line: Line, found: Match) -> Line:
    gains: dict[str, Gain] = {
        "extra dash": Gain("extra dash"),
        "extra action": Gain("extra action"),
    }
    return _with_step(line, gains.get(found[1].lower(), Escape()))


@_clause(
    rf"(?:(?P<adds>adds)|(?P<less>subtracts)|reduces(?: it| the damage| damage)? by) \+?{_DAMAGE}"
)
def _alter_by(line: Line, found: Match) -> Line:
    amount = Damage(Formula.read(found["inner"] or found["formula"]), (found["type"] or "").lower())
    if found["less"]:
        return _with_step(line, Alter("subtracts", amount))
    return _with_step(line, Alter("adds" if found["adds"] else "reduces by", amount))


@_clause(r"(halves|succeeds|rerolls)(?: it| the damage| the save| damage| instead)?\b")
def _alter(line: Line, found: Match) -> Line:
    ways = Alter("halves"), Alter("succeeds"), Alter("rerolls")
    return _with_step(line, next(way for way in ways if way.how == found[1].lower()))


@_clause(r"counters(?: it)?(?: up to level ([0-9]))?\b")
def _counters(line: Line, found: Match) -> Line:
    return _with_step(line, Alter("counters", Damage(Formula(flat=int(found[1] or 3)))))


@_clause(rf"(?:1?d20 ?|to hit:? ?)?({formulas.BONUS})(?: to hit)?|{_NUMBER} to hit")
def _bonus(line: Line, found: Match) -> Line:
    return line if line.bonus else replace(line, bonus=Formula.read(found[1] or found[2]))


@_clause(rf"dc:? ?([0-9]{{1,2}}),? ({ANY_ABILITY})\b{_SAVE}")
def _dc(line: Line, found: Match) -> Line:
    return _with_save(line, Save(found[2][:3].lower(), int(found[1])))


@_clause(rf"({ANY_ABILITY}){_SAVE},? (?:dc:? ?)([0-9]{{1,2}})\b")
def _dc_last(line: Line, found: Match) -> Line:
    return _with_save(line, Save(found[1][:3].lower(), int(found[2])))


@_clause(r"save ends|until (?:it saves|they save)")
def _save_ends(line: Line, found: Match) -> Line:
    save = line.save
    return replace(line, save=replace(save, repeats=True)) if save and save.dc else line


@_clause(r"(?:(?:save )?for )?half(?: damage)?(?: on (?:an? )?(?:save|success))?\b")
def _half(line: Line, found: Match) -> Line:
    line = _with_save(line, Save()) if found[0].lower().startswith("save") else line
    if line.trigger in ("hit", "taking damage") and not line.hurts:
        return _with_step(line, Alter("halves"))
    return replace(line, save=replace(line.save, half=True)) if line.save else line


@_clause(r"save(?: (?:vs\.?|versus) [a-z]+)?\b")
def _old_school_save(line: Line, found: Match) -> Line:
    return _with_save(line, Save())


@_clause(
    rf"(?:heal(?:s|ing)?|regains?):? (?:amount\b|({formulas.PATTERN}))"
    r"( temp(?:orary)?\b)?(?: hp| hit points)?"
)
def _heals(line: Line, found: Match) -> Line:
    healing = replace(
        line, heals=Restore(Formula.read(found[1]) if found[1] else None, bool(found[2]))
    )
    return line if line.heals else healing


@_clause(rf"reach:? {_NUMBER}{_FEET}|(?:melee|touch)\b")
def _reach(line: Line, found: Match) -> Line:
    return replace(line, reach=int(found[1] or 5))


@_clause(
    rf"\(?(?:ranged?:? |(thrown) |(?=[0-9]+/[0-9])){_NUMBER}{_FEET}(?: ?/ ?{_NUMBER}{_FEET})?\)?"
)
def _range(line: Line, found: Match) -> Line:
    normal, long = sorted((int(found[2]), int(found[3] or found[2])))
    return replace(line, range=(normal, long), reach=line.reach or (5 if found[1] else None))


@_clause(
    rf"({_SHAPE}):?(?: radius)? ([0-9]{{1,4}})(?![0-9d]){_FEET}"
    rf"(?:(?: by | ?[x×] ?){_NUMBER}{_FEET})?(?: radius)?"
    rf"|([0-9]{{1,4}}){_FEET}[ -](?:long[ -])?({_SHAPE})\b(?:[ -](sphere|cylinder|emanation))?"
)
def _area(line: Line, found: Match) -> Line:
    shape = _SHAPES[(found[1] or found[6] or found[5]).lower()]
    feet, width = int(found[2] or found[4]), int(found[3] or 0)
    if width and shape not in ("line", "wall") and width != feet:
        raise Refused(f"Only a line has a width. Give a {shape} one size, as in {shape} {feet}.")
    area = Area(shape, feet, width) if found[3] and shape in ("line", "wall") else Area(shape, feet)
    return line if line.area else replace(line, area=area)


@_clause(r"(magic|silver|adamantine)(?:al|ed)?\b")
def _property(line: Line, found: Match) -> Line:
    name = next(each for each in PROPERTIES if each.startswith(found[1].lower()))
    return replace(line, properties=tuple(dict.fromkeys((*line.properties, name))))


@_clause(r"weapon \(([^()]+)\)")
def _weapon(line: Line, found: Match) -> Line:
    traits = (pick(word.strip(), WEAPON_TRAITS, "weapon property") for word in found[1].split(","))
    return replace(line, weapon=tuple(dict.fromkeys(traits)))


@_clause(r"(?:(shoots)|consumes|spends ([1-9][0-9]?) charges? of) ([^,;]+)")
def _supply(line: Line, found: Match) -> Line:
    supply = Supply("shoots" if found[1] else "consumes", clean(found[3], "item's name"))
    return replace(
        line, supply=Supply("spends", supply.item, int(found[2])) if found[2] else supply
    )


@_clause(LIMIT)
def _limit(line: Line, found: Match) -> Line:
    return line if line.limit else replace(line, limit=limit_of(found))


@_clause(r"uses (?:([1-9][0-9]?) )?([^,;]+)")
def _counter(line: Line, found: Match) -> Line:
    counter, price = name_of(found[2], "counter"), int(found[1] or 1)
    return line if line.counter else replace(line, counter=counter, price=price)


@_clause(rf"(?:knocked )?({'|'.join(CONDITIONS)})\b(?:(?: for)? {_DURATION})?")
def _condition(line: Line, found: Match) -> Line:
    return _with_condition(line, found, condition=found[1].lower())


@_clause(rf"{_DAMAGE}(?: \((?P<facts>(?:if|unless) [^()]+)\))?")
def _damage(line: Line, found: Match) -> Line:
    formula, harm = Formula.read(found["inner"] or found["formula"]), _last_harm(line)
    if not (formula.dice or formula.stats or found["type"] or found["word"]):
        return line  # A bare number could be anything.
    if len(harm.damage) >= MOST_PARTS:
        raise Refused(f"An action's damage can have {MOST_PARTS} parts. Gather its dice.")
    _, provided = modifiers.with_facts(f" {found['facts'] or ''}".lower())
    facts.require_known(provided)
    part = Damage(formula, (found["type"] or "").lower(), provided)
    return _with_last_harm(line, replace(harm, damage=(*harm.damage, part)))


def _with_condition(line: Line, found: Match, **condition: Any) -> Line:
    harm, rounds = _last_harm(line), _rounds(found) if found["count"] else None
    if harm.condition and not (condition.get("is_gift") or harm.is_gift or harm.rounds):
        both = harm.with_condition(condition["condition"])
        return _with_last_harm(line, replace(both, rounds=rounds))
    if harm.condition:
        raise Refused(
            f"{quote(found[0])} is a second condition. Put “also” before it, and its roll."
        )
    return _with_last_harm(line, replace(harm, **condition, rounds=rounds))


def _with_step(line: Line, step: Lift | Gain | Escape | Alter | Clause) -> Line:
    return replace(line, others=tuple(dict.fromkeys((*line.others, step))))


def _rounds(found: Match) -> int:
    unit = next(name for name in ROUNDS_IN if name.startswith(found["unit"].lower()[0]))
    count = int(found["count"]) if found["count"].isdigit() else 1
    if count * ROUNDS_IN[unit] > _LONGEST_HOURS * ROUNDS_IN["hour"]:
        raise Refused(
            f"An effect can be timed for {_LONGEST_HOURS} hours. Leave a longer one untimed."
        )
    return count * ROUNDS_IN[unit]


def _end(found: Match) -> End:
    is_bearers = found["its"] is not None
    if not found["end"]:
        return "bearer starts" if is_bearers else "giver starts"
    if not found["next"]:
        return "giver ends"
    return "bearer next ends" if is_bearers else "giver next ends"


def _with_save(line: Line, save: Save) -> Line:
    """Damage that comes before a save, and after no attack roll, is that of the save."""
    if line.save:
        return line
    if line.bonus:
        return replace(line, save=save)
    return replace(line, harm=Harm(), save=replace(save, harm=line.harm))


def _last_harm(line: Line) -> Harm:
    return line.save.harm if line.save else line.harm


def _with_last_harm(line: Line, harm: Harm) -> Line:
    if line.save:
        return replace(line, save=replace(line.save, harm=harm))
    return replace(line, harm=harm)


def limit_of(found: Match) -> Limit:
    if found["recharge"]:
        return Limit(1, "short", int(found["recharge"]))
    most = (found["most"] or "1").lower()
    rest = found["rest"].lower()
    return Limit(
        int({"once": "1", "twice": "2"}.get(most, most)),
        "short" if rest.startswith(("s", "rest")) else "long",
    )
