"""Reading a list such as `2 claws (1d3), 1 bite (1d6)`, whose damage may be listed apart."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.plurals import one_of
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.actions import clauses, does
from turnkeeper_rules.games.d20.actions.notation import Line
from turnkeeper_rules.games.d20.sheet import ACTION
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES
from turnkeeper_rules.refusal import Refused

DAMAGE = (
    rf"{DICE}(?: ?[-+] ?[0-9]+\b(?!d| points? | levels?\b|/r))?|([0-9]{{1,2}})-([0-9]{{1,3}})\b"
    r"|[0-9]{1,2}(?= ?hp\b| ?\+ ?[a-z]|$)"
)
_OUTSIDE_BRACKETS = r"(?![^()]*\))"
_JOINT = re.compile(rf"(,? or |[,;]|/(?!\+)| and | \+ | plus ){_OUTSIDE_BRACKETS}")
_NEXT_DAMAGE = re.compile(rf"(?:[,;]|/(?! ?[a-z])| or (?=[0-9])){_OUTSIDE_BRACKETS}")
_ATTACK = re.compile(
    r"(?:(?P<count>[0-9]{1,2})(?P<varies>(?:d|-| to )[0-9]+)? ?(?:×|x\b)? ?)?"
    r"(?P<name>[^\W\d](?:[^\W\d]|[ '’]|-(?![0-9]))*)?(?P<rest>.*)"
)
_BONUS = re.compile(rf"([-+][0-9]{{1,2}})\b(?: melee| ranged)?{_OUTSIDE_BRACKETS}")
_OWN_DAMAGE = re.compile(rf"\(((?:{DICE}|[0-9]+(?:-[0-9]| ?hp| ?\+|(?=\))))[^()]*)\)")
_MOST_LISTED = 30


@dataclass
class Listed:
    actions: dict[str, Line] = field(default_factory=dict)
    unread: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By action, the texts that say more than it does."""
    uses_default: bool = False


@dataclass
class _Attack:
    text: str
    joint: str
    """What stands between it and the one before."""
    count: int | None
    name: str
    bonus: int | None
    damage: str
    says_more: bool


def read(text: str, damage: str, bonus: int | None) -> Listed:
    """`bonus` is for the attacks that have none of their own."""
    entries = [entry.strip() for entry in _NEXT_DAMAGE.split(damage) if entry.strip()]
    attacks, listed = _split(text, entries), Listed()
    if len(attacks) + len(entries) > _MOST_LISTED:
        return listed
    spare = _share_out(entries, attacks)
    has_dice = any(re.match(DAMAGE, attack.damage) for attack in attacks)
    routines: list[list[tuple[int, str]]] = [[]]
    left_out, is_rider = [], False
    for attack in attacks:
        # In `bite + hug` the hug follows from a hit, and is no attack of the round.
        is_plus = attack.joint in ("+", "plus") and not _OWN_DAMAGE.search(attack.text)
        is_rider = (is_plus and "," in text) or (not attack.count and (is_plus or is_rider))
        if is_rider and listed.actions:
            listed.unread[next(reversed(listed.actions))].append(f"+ {_whole(attack)}")
            continue
        if attack.joint == "or":
            # In `2 claws, 1 bite or breath`, the breath stands for the bite alone.
            is_swap = attacks[0].count and not attack.count and not re.search(r"\] or", text)
            if is_swap and not re.match(DAMAGE, attack.damage):
                left_out.append(f"or {_whole(attack)}")
                continue
            routines.append(routines[-1][:-1] if is_swap else [])
        # A gaze beside a bite is only a note, but a lone touch that drains still has to hit.
        is_rolled = re.match(DAMAGE, attack.damage) if has_dice else attack.damage
        if name := _add(listed, attack, bonus) if is_rolled else None:
            routines[-1].append((attack.count or 1, name))
        else:
            left_out.append(_whole(attack))
    for name in listed.actions:
        listed.unread[name] += spare
    totals = [sum(count for count, _ in routine) for routine in routines]
    if max(totals) > limits.ATTACKS_AT_ONCE:
        left_out.append(text)
    elif max(totals) > 1:
        multiattack = Line(routines=tuple(tuple(routine) for routine in routines if routine))
        listed.actions = {"Multiattack": multiattack, **listed.actions}
    listed.unread[next(iter(listed.actions), "")] += left_out
    return listed


def _split(text: str, entries: list[str]) -> list[_Attack]:
    if total := re.fullmatch(r"([0-9]+) \(((?:[0-9]+ )?(?!see )[a-z]{2}[^()]*)\)", text):
        text = (
            total[2] if _JOINT.search(total[2]) or total[2][0].isdigit() else total.expand(r"\1 \2")
        )
    elif text == str(len(entries)) and len(kinds := [*dict.fromkeys(entries)]) > 1:
        # With only a count, each kind of damage needs a name: Attack A, Attack B.
        letters = zip("ABCDEFGHIJ", kinds, strict=False)
        text = ", ".join(f"{entries.count(kind)} Attack {key} ({kind})" for key, kind in letters)
    pieces = ["", *_JOINT.split(re.sub(r"[\[\]]", "", text))]
    return [_attack(*pair) for pair in zip(pieces[::2], pieces[1::2], strict=True)]


def _attack(joint: str, text: str) -> _Attack:
    found = _ATTACK.match(text := text.strip(" ."))
    assert found  # Every part of it is optional.
    own, bonus = _OWN_DAMAGE.search(found["rest"]), _BONUS.search(found["rest"])
    rest = _BONUS.sub("", _OWN_DAMAGE.sub("", found["rest"], count=1), count=1)
    return _Attack(
        text=text,
        joint=joint.strip(" ,"),
        count=int(found["count"]) if found["count"] else None,
        name=one_of((found["name"] or "attack").strip()),
        bonus=int(bonus[1]) if bonus else None,
        damage=own[1] if own else "",
        says_more=bool(found["varies"] or rest.strip()),
    )


def _share_out(entries: list[str], attacks: list[_Attack]) -> list[str]:
    """Give each attack the damage that names it, or else the one in its place. Return the rest."""
    labels = {entry: _words(re.split(f" or {_OUTSIDE_BRACKETS}", entry)[0]) for entry in entries}
    for attack in attacks:
        fits = {entry: len(labels[entry] & _words(attack.name)) for entry in entries}
        if any(fits.values()) and not attack.damage:
            attack.damage = max(fits, key=fits.__getitem__)
    names = {word for attack in attacks for word in _words(attack.name)}
    free = [entry for entry in entries if not labels[entry] & names]
    waiting = [attack for attack in attacks if not attack.damage and attack.joint != "+"]
    for_each_blow, at = len(free) == sum(attack.count or 1 for attack in waiting), 0
    for attack in waiting:
        is_like_first = attack.joint != "or" and bool(attack.count) == bool(attacks[0].count)
        is_shared = len(entries) == len(free) == 1 and is_like_first
        attack.damage = free[0] if is_shared else "".join(free[at : at + 1])
        at += (attack.count or 1) if for_each_blow else 1
    return [entry for entry in labels if all(entry != attack.damage for attack in attacks)]


def _words(text: str) -> set[str]:
    """Return stems, so that `stingers` meets `sting`."""
    return {one_of(word)[:5] for word in re.findall(r"[^\W\d]{3,}", text.lower())}


def _whole(attack: _Attack) -> str:
    return attack.text if attack.damage in attack.text else f"{attack.text} ({attack.damage})"


def _add(listed: Listed, attack: _Attack, default: int | None) -> str | None:
    """Make an action of an attack, and return its name."""
    bonus = default if attack.bonus is None else attack.bonus
    dice = re.match(DAMAGE, attack.damage)
    if bonus is None or attack.count == 0:
        return None
    rest = attack.damage[dice.end() if dice else 0 :].strip().lower()
    type = rest if rest in DAMAGE_TYPES else ""
    harm = f", {_as_dice(dice)} {type} damage" if dice else ""
    try:
        name = clauses.name_of(attack.name[0].upper() + attack.name[1:], ACTION)
        action = does.read(f"{bonus:+}{harm}")
    except Refused:
        return None
    if listed.actions.setdefault(name, action) != action:
        return None
    is_plain = re.fullmatch(r"[a-z ]*", rest) and _words(rest) <= _words(f"{name} {type} per each")
    # A breath is saved against, by rules that only the description has.
    if attack.says_more or "breath" in name.lower():
        listed.unread[name].append(_whole(attack))
    elif not (dice and is_plain):
        listed.unread[name].append(attack.damage)
    listed.uses_default |= attack.bonus is None
    return name


def _as_dice(damage: re.Match[str]) -> str:
    """Write a range as dice: `2-8` is 2d4, and `2-7` is 1d6+1."""
    if not damage[1]:
        return damage[0]
    low, high = int(damage[1]), int(damage[2])
    return f"{low}d{high // low}" if low and high % low == 0 else f"1d{high - low + 1}{low - 1:+}"
