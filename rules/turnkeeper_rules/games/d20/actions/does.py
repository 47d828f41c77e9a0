"""Reading what an action does, as people type it: `+5, 1d8+3 slashing, reach 10`."""

import re
from dataclasses import replace
from functools import lru_cache

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.terms import ANY_ABILITY
from turnkeeper_rules.refusal import Refused, Unclear

from . import formulas
from .clauses import LIMIT, apply_all, limit_of
from .model import (
    BRACKETS,
    PASSIVE,
    Action,
    Alter,
    Clause,
    Damage,
    Give,
    Limit,
    OnSelf,
    Routine,
    Step,
    When,
    inner_texts,
)
from .notation import Harm, Line

LONGEST = 900
EXAMPLES = (
    "+5, 1d8+3 slashing · DC 15 dex, 8d6 fire, half · heals 2d4+2 · Bite + 2 Claw · "
    "gives blessed (+1d4 attacks) for 10 rounds"
)

_ALSO = re.compile(rf"{BRACKETS}|(?P<also>[,;.] ?(?:and )?also,? (?![^()]*\)))", re.I)
_MOST_ALSO = 5
_BODY = {
    name: getattr(Line(), name)
    for name in (
        "on_self",
        "bonus",
        "contest",
        "harm",
        "save",
        "heals",
        "others",
        "rounds",
        "also",
        "only",
        "holds_harm",
    )
}
_LEAD = re.compile(
    r"(?:(?:bonus action|reaction|no action|one attack|(?:[1-9] )?legendary(?: actions?)?)"
    r"(?: when [^,]*| \(?(?:costs )?[1-9]\)?)?|when [^,]*), ",
    re.I,
)
_LIMITED = re.compile(rf"[,; ]+(?:{LIMIT}|uses [^,;]+)$", re.I)
_NO_NAMES = re.compile(
    r"(?:^|, )(?:gives? (?:[^,]*,|(?:(?! or )[^,+])*\()|zone \(.*,|self,)|, (?:gives? |self$)", re.I
)
"""Clauses that went wrong, and would pass for a list of names."""
_ALTERS: dict[str, tuple[When, ...]] = {
    "adds": ("hitting", "failing a save", "missing", "failing a check"),
    "subtracts": ("a foe hits",),
    "reduces by": ("hit", "taking damage", "a foe would fell an ally"),
    "halves": ("hit", "taking damage"),
    "succeeds": ("failing a save", "missing", "failing a check"),
    "rerolls": ("failing a save", "hitting", "missing", "failing a check"),
    "counters": ("a spell is cast", "targeted by a spell"),
}
"""The moments that each way of altering one is for."""

_PART = re.compile(
    r"(?:([0-9]{1,2}) ?(?:[x×*] ?(?<=[ ×*]))?)?(\D.*?)(?: [x×] ?([0-9]{1,2}))?", re.I
)
_MISLEADING = {
    rf"(?<=[0-9]){DICE}[^,]*,? or (?:[0-9]+ ?\()?{DICE}": (
        "An action has one damage. Save the other as a second action, or join them with “plus”."
    ),
    rf"^{formulas.BONUS} ?[-+] ?{DICE}": (
        "An attack bonus has no dice. Put a comma before the damage. "
        "A die that helps is an effect, as in: gives blessed (+1d4 attacks)."
    ),
    rf"^dc ?[0-9]+\b(?!,? (?:{ANY_ABILITY})\b)": "Give a number and its ability, as in DC 15 dex.",
    r"^(?!.*(?:self|passive)).*gives? [\w' ]*\b(?:mark|hex|curse)e?d? ?\(\+[\w +]+ damage\)": (
        "That adds to the damage that the target deals. "
        "For your hits on it, write: gives marked (+1d6 damage from me)."
    ),
}
"""Texts that would be read as something that they do not mean, with what to do instead."""
_ALWAYS_HITS = re.compile(rf"({BRACKETS})|\b(?:always|auto)[ -]?hits?\b", re.I)


@lru_cache(maxsize=2048)
def read(text: str) -> Line:
    """Read an action, or refuse. Whether the actions that it names exist is not checked."""
    if len(text) > LONGEST:
        raise Refused(f"Keep what an action does to {LONGEST} characters. The rest can be a note.")
    first, *others = _split_at_also(" ".join(plain_minus(text).split()))
    if len(others) > _MOST_ALSO:
        raise Refused(f"An action can say “also” {_MOST_ALSO} times.")
    also = None
    for part in reversed(others):
        also = replace(_read_part(part, text), also=also)
        if replace(also, **_BODY) != Line():
            raise Refused(
                f"After “also” comes only what happens. Move the rest of {quote(part)} up."
            )
    line = replace(_read_part(first, text), also=also)
    line = replace(line, holds_harm=any(map(_holds_harm, line.others)))
    _require_sense(line)
    if line.routines and _read_part(str(line), text) != line:  # A name reads as a clause.
        raise Refused(f"I don't understand {quote(text)} in an action. Write it like: {EXAMPLES}.")
    if len(str(line)) > LONGEST:
        raise Refused(f"Written out in full, that is over {LONGEST} characters. Leave some out.")
    return line


@lru_cache(maxsize=2048)
def read_inner(text: str) -> Action:
    """Read what a clause holds in square brackets, which needs no roll."""
    line = read(f"always hits, {text}")
    if replace(line, **_BODY) != Line():
        raise Refused(f"Square brackets hold only what happens. Check {quote(text)}.")
    action = line.compiled()
    return replace(action, steps=(OnSelf(action.steps),)) if line.on_self else action


def _holds_harm(step: Step) -> bool:
    """Check what a clause does at once. A condition that hurts later may still be a gift."""
    is_later = isinstance(step, Clause) and step.needs_condition
    return not is_later and any(read_inner(text).harms for text in inner_texts(step))


def _split_at_also(text: str) -> list[str]:
    joints = [found.span() for found in _ALSO.finditer(text) if found["also"]]
    edges = [0, *(edge for joint in joints for edge in joint), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _read_part(plain: str, typed: str) -> Line:
    for pattern, advice in _MISLEADING.items():
        if re.search(pattern, plain, re.I):
            raise Refused(advice)
    clauses = _ALWAYS_HITS.sub(lambda found: found[1] or "", plain)
    is_sure = clauses != plain
    listed = _LIMITED.sub("", plain)
    try:
        line, rest = apply_all(Line(), clauses)
    except Refused:
        # `When Cornered + Bite` only starts like a trigger.
        if "," not in listed and (multiattack := _multiattack(plain)):
            return multiattack
        raise
    # `2 Burst` only looks like an area.
    may_be_names = rest or not _does_something(line) or _is_titled(listed, line)
    if may_be_names and (multiattack := _multiattack(plain)):
        return multiattack
    if rest or not plain:
        part = re.split(r",(?![^()]*\))", rest)[0]
        raise Refused(f"I don't understand {quote(part)} in an action. Write it like: {EXAMPLES}.")
    if not _does_something(line):
        raise Refused(f"{quote(plain)} does nothing. Write it like: {EXAMPLES}.")
    if line.harm.hurts and not (line.bonus or line.contest or is_sure):
        if line.trigger == "hitting" and line.harm == Harm(line.harm.damage):
            adds = (Alter("adds", part) for part in line.harm.damage)
            return replace(line, harm=Harm(), others=(*adds, *line.others))
        question = f"{quote(typed)} has no attack bonus and no save. Start it with one, such as +5."
        fixed = (typed.replace(plain, f"{start}, {plain}") for start in ("+0", "always hits"))
        raise Unclear(question, fixed if plain in typed else (), typed)
    return line


@lru_cache(maxsize=256)
def read_damage(text: str) -> tuple[Damage, ...]:
    """Read damage on its own, such as `2d6` or `1d8 radiant`."""
    plain = " ".join(plain_minus(text[:LONGEST]).split()).removeprefix("+")
    action, rest = apply_all(Line(), f"{plain} damage" if plain.isdigit() else plain)
    if rest or not action.harm.damage or action != Line(harm=Harm(action.harm.damage)):
        raise Refused(f"{quote(text)} is no damage. Write it like 2d6, or 1d8 radiant.")
    return action.harm.damage


@lru_cache(maxsize=256)
def read_limit(text: str) -> Limit:
    """Read a counter, such as `3 per short rest` or `recharge 5`. A plain `3` is per long rest."""
    if found := re.fullmatch(r"([1-9][0-9]{0,3})(,? never refilled)?", text, re.I):
        return Limit(int(found[1]), None if found[2] else "long")
    if found := re.fullmatch(LIMIT, " ".join(plain_minus(text).split()), re.I):
        return limit_of(found)
    raise Refused(f"{quote(text)} is no counter. Write it like 3, 3 per long rest or recharge 5.")


@lru_cache(maxsize=2048)
def read_named(name: str, text: str) -> Action:
    """Read and compile an action. If its text has no limit, it has any that is in its name."""
    line = read(text)
    return replace(line, limit=line.limit or limit_in(name)).compiled()


@lru_cache(maxsize=1024)
def limit_in(name: str) -> Limit | None:
    """Find a limit in a name, such as `Spit (Recharge 5-6)`."""
    found = re.search(rf"\b{LIMIT}", plain_minus(name), re.I)
    return limit_of(found) if found else None


def _multiattack(text: str) -> Line | None:
    """Read names and counts, such as `Bite + 2 Claw or 3 Spike`, with any cost and limit."""
    listed = _LIMITED.sub("", text)
    cost = found[0] if (found := _LEAD.match(listed)) else ""
    names, clauses = listed[len(cost) :], cost + text[len(listed) :]
    if _NO_NAMES.search(names):
        return None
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
    line, rest = apply_all(Line(routines=tuple(routines)), clauses)
    return None if rest else line


def _is_titled(text: str, line: Line) -> bool:
    """Check for `Ends Life`, which names an action. `Heals 5` and `Prone` never could."""
    is_plain = line.heals or line.save or line.harm.damage or line.harm.condition
    is_titled = "," not in text and text.replace(" or ", " ").istitle()
    return is_titled and (line.harm.is_gift or not is_plain)


def _does_something(line: Line) -> bool:
    does = line.hurts, line.harm.condition, line.heals, line.contest, line.others, line.zone
    return any(does) or line.level is not None  # The rest of a spell may be a note.


def _is_lasting(step: Step) -> bool:
    return isinstance(step, Give) or (isinstance(step, Clause) and step.is_passive)


def _require_sense(line: Line) -> None:
    action = line.compiled()
    faults = {
        "An action either heals or harms. Put “also” between the two.": line.heals and line.hurts,
        "An attack roll has one target. For an area, give a DC instead.": line.bonus and line.area,
        "A zone needs a shape, such as cube 20 or emanation 15.": line.zone and not line.area,
        "A zone that harms needs to say when, as in zone (on entering or starting a turn).": (
            line.zone and not line.zone.acts_on and (line.hurts or line.heals)
        ),
        "Say what lasts that long, as in: gives blessed (+1d4 attacks) for 10 rounds.": (
            line.rounds
            and not (line.zone or line.concentration or line.level is not None)
            and not action.has(Give, Clause)
        ),
        "A passive action only gives, as in: passive, gives alert (+5 initiative).": (
            line.cost == PASSIVE
            and not line.zone
            and not (action.steps and all(map(_is_lasting, action.steps)))
        ),
        "A passive zone is an emanation that says when it acts, as in zone (on starting a turn).": (
            line.cost == PASSIVE
            and line.zone
            and line.area
            and not (line.area.shape == "emanation" and line.zone.acts_on)
        ),
        "That is always at work, so start the action with “passive”.": line.cost != PASSIVE
        and any(isinstance(step, Clause) and step.is_passive for step in action.every_step),
        "A zone lasts, so it cannot change what is happening. Put “also” between the two.": (
            line.zone and any(isinstance(step, Alter) for step in line.others)
        ),
        "A multiattack only lists other actions, and has no trigger.": (
            line.routines and (line.also or line.trigger)
        ),
    }
    for _, granted in (g for s in action.every_step if isinstance(s, Give) for g in s.grants):
        read(granted)
    for clause in (step for step in action.every_step if isinstance(step, Clause)):
        for text in inner_texts(clause):
            read_inner(text)
        if clause.trigger not in (None, line.trigger):
            raise Refused(f"For “{clause}”, start the action with “when {clause.trigger}”.")
    for advice in (advice for advice, is_at_fault in faults.items() if is_at_fault):
        raise Refused(advice)
    for how in (step.how for step in action.every_step if isinstance(step, Alter)):
        if line.trigger not in _ALTERS[how]:
            moments = " or ".join(f"“when {moment}”" for moment in _ALTERS[how])
            raise Refused(f"“{how}” changes what is happening, so start the action with {moments}.")
