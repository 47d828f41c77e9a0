"""What follows from several stats together, which is mostly how old-school blocks put things."""

import re
from contextlib import suppress
from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.parsing.plurals import one_of
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.actions import clauses, does
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import Routine
from turnkeeper_rules.games.d20.actions.notation import Line
from turnkeeper_rules.games.d20.sheet import ACTION, NONE
from turnkeeper_rules.games.d20.stats import BY_NAME
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES
from turnkeeper_rules.refusal import Refused

from . import values
from .draft import Draft

_HIT_DICE = re.compile(
    r"(?:(?P<part>1/[248]|[½¼]|0?\.5)|(?P<count>[0-9]{1,2})(?: ?(?P<more>[-+] ?[0-9]{1,2}))?)"
    r"\**(?: ?\((?P<hp>[0-9]{1,4}) ?hp\))?(?![0-9d/-]| ?hp| to )",
    re.I,
)
_SIDES = {"1/2": 4, "½": 4, "0.5": 4, ".5": 4, "1/4": 2, "¼": 2, "1/8": 1}
_DAMAGE = re.compile(
    rf"{DICE}(?: ?[-+] ?[0-9]+\b(?!d))?|([0-9]{{1,2}})-([0-9]{{1,3}})\b|^[0-9]{{1,2}}(?= ?hp$|$)"
)
_ATTACK = re.compile(
    r"(?:(?P<count>[0-9]{1,2}) ?(?:[x×] ?(?<=[ ×]))?)?(?P<name>[^\W\d][^()+]*?)?"
    r"(?: (?P<bonus>[-+][0-9]{1,2}))? ?(?:\((?P<damage>[^()]*)\))?"
)
_PACE = r"([0-9]{1,3})(['’′]| ?ft\.?)?(?: ?\(([0-9]{1,3})(?:['’′]| ?ft\.?)?\))?"
_OUTSIDE_BRACKETS = r"(?![^()]*\))"


def complete(draft: Draft, *, pasted: bool) -> None:
    """Turn hit dice, THAC0, movement and attacks into the stats that a sheet has."""
    given = {name: str(draft.stats.pop(name)) for name in values.AS_WRITTEN if name in draft.stats}
    if removes_attack := given.get("attack") == NONE:
        del given["attack"]
    count = _read_hit_dice(draft, given["hd"]) if "hd" in given else None
    is_old = "thac0" in given or (count is not None and "con" not in draft.stats)
    if isinstance(ac := draft.stats.get("ac"), int):
        if is_old and ac < 10 and not draft.has_ascending_ac:
            draft.assume("An AC under 10 was read as descending, and taken from 19")
            ac = values.UNARMORED - ac
        draft.stats["ac"] = BY_NAME["ac"].read(str(ac))
    if "move" in given:
        _read_movement(draft, given["move"], is_old=is_old)
    if draft.flies is not None:
        draft.assume(values.BEST_SPEED)
        speeds = draft.flies, draft.stats.get("speed")
        draft.stats["speed"] = max(each for each in speeds if isinstance(each, int))
    if re.match(rf"(?!1?d20){DICE}", given.get("attack", "")) and "damage" not in given:
        if not (pasted or "to hit" in given):
            does.read(given["attack"])  # It asks for the bonus.
        given["damage"] = given.pop("attack")
    # These are its main attacks, so they are listed before any others.
    others = {key: draft.stats.pop(key) for key in [*draft.stats] if key.startswith(f"{ACTION} ")}
    _read_attacks(draft, given, count if is_old else None)
    for key, text in others.items():
        draft.put(key, text)
    if removes_attack:
        draft.stats.setdefault(f"{ACTION} Attack", NONE)


def _read_hit_dice(draft: Draft, text: str) -> int | None:
    """Give `hp` if there is none. Return the number of dice, if they are old-school d8s."""
    span = re.match(r"([0-9]{1,2}) ?(?:-|to) ?([0-9]{1,2})\b", text)
    if span and int(span[2]) > int(span[1]):
        draft.assume("Of a range of hit dice, the lowest is used")
        draft.note_detail("hd", text)
        text = span[1]
    found, has_hp = _HIT_DICE.match(text), "hp" in draft.stats
    rest: str | None = text
    if found and not has_hp:
        more = (found["more"] or "").replace(" ", "")
        dice = f"1d{_SIDES[found['part']]}" if found["part"] else f"{found['count']}d8{more}"
        dice = "1d4" if found["count"] == "0" else dice
        draft.put("hp", int(found["hp"]) if found["hp"] else str(Formula.read(dice)))
        rest = text if found["hp"] or "*" in text else text[found.end() :]
    elif not has_hp:
        points = re.sub(r" ?(?:hp|hit points?)$", "", text, flags=re.I)
        if (rest := values.read(draft, BY_NAME["hp"], points)) is None or "hp" not in draft.stats:
            raise Refused(f"{quote(text)} is no hit dice. Write them like 2+1, or 2d8+1.")
    draft.note_detail("hd", text if rest else "")
    if found:
        return int(found["count"] or 0)
    return 0 if text.lower().endswith("hp") else None


def _read_movement(draft: Draft, text: str, *, is_old: bool) -> None:
    """Read `120' (40')`, where the second is for a fight, or `12`, which stands for the same."""
    walks = re.match(_PACE, text)
    flies = re.search(rf"\bfly(?:ing)?:? {_PACE}", text, re.I) or re.search(
        rf"{_PACE}(?= \(?(?:when )?fly)", text, re.I
    )
    speeds = [_feet_of(draft, pace, is_old=is_old) for pace in (walks, flies) if pace]
    if not speeds or "speed" in draft.stats:
        draft.note("Move", text)
        return
    if not walks or max(speeds) > speeds[0]:
        draft.assume(values.BEST_SPEED)
    draft.put("speed", max(speeds))
    draft.note("Move", text if not walks or text[walks.end() :].strip(" .") else "")


def _feet_of(draft: Draft, pace: re.Match[str], *, is_old: bool) -> int:
    feet = int(pace[3] or pace[1])
    if is_old and not pace[2] and not pace[3] and 0 < feet <= 24:
        draft.assume("A movement without feet was read so that 12 is 40 ft a round")
        return round(feet * 2 / 3) * SQUARE_FEET
    if is_old and not pace[3] and feet >= 60:
        draft.assume(
            "A movement of 60 ft or more was read as for exploring, and a third of it used"
        )
        return round(feet / 3 / SQUARE_FEET) * SQUARE_FEET
    return feet


def _read_attacks(draft: Draft, given: dict[str, str], hit_dice: int | None) -> None:
    typed, damage = given.get("attack", ""), given.get("damage", "")
    if (type := given.get("damage type", "")).lower() in DAMAGE_TYPES and _DAMAGE.fullmatch(damage):
        damage = f"{damage} {type}"
    else:
        draft.note("Damage type", type)
    if re.match(r"[-+]|1?d20|dc ", typed, re.I) and "(" not in typed.partition(" ")[0]:
        draft.put(f"{ACTION} Attack", str(does.read(f"{typed}, {damage}".strip(", "))))
        return
    bonus = _attack_bonus(given)
    with suppress(Refused):
        if bonus is not None and not typed and damage and not damage[0].isalpha():
            draft.put(f"{ACTION} Attack", str(does.read(f"{bonus:+}, {damage}")))
            return
    attacks = _Attacks(damage, hit_dice if bonus is None else bonus)
    routines = [
        r for text in re.split(rf" or {_OUTSIDE_BRACKETS}", typed) if (r := attacks.read(text))
    ]
    if attacks.uses_default and bonus is None:
        draft.assume("With no THAC0 or attack bonus, the bonus is the number of hit dice")
    if any(sum(count for count, _ in each) > 1 for each in routines):
        draft.put(f"{ACTION} Multiattack", str(Line(routines=tuple(routines))))
    for name, action in attacks.actions.items():
        draft.put(f"{ACTION} {name}", str(action))
        draft.note(name, attacks.riders.get(name, ""))
    if not attacks.is_whole or not attacks.actions:
        for name in ("attack", "damage", "thac0", "to hit"):
            draft.note("Attacks", f"{name}: {given[name]}." if name in given else "")


def _attack_bonus(given: dict[str, str]) -> int | None:
    if stated := re.search(r"\[([-+]?[0-9]{1,2})\]", given.get("thac0", "")):
        return int(stated[1])
    if thac0 := re.match(r"[0-9]{1,2}\b", given.get("thac0", "")):
        return values.UNARMORED - int(thac0[0])
    bonus = re.match(r"[-+]?[0-9]{1,2}\b", given.get("to hit", ""))
    return int(bonus[0]) if bonus else None


class _Attacks:
    """Reads a list such as `2 x claw (1d3), 1 x bite (1d6)`, whose damage may be listed apart."""

    def __init__(self, damage: str, bonus: int | None) -> None:
        self.actions: dict[str, Line] = {}
        self.riders: dict[str, str] = {}
        """The damage of each attack that says more than its dice."""
        self.is_whole = True
        self.uses_default = False
        self._bonus = bonus
        self._apart = [each.strip() for each in re.split(r"[/,]", damage) if each.strip()]

    def read(self, text: str) -> Routine:
        pieces = re.split(rf"(?:[,/]| and | \+ ){_OUTSIDE_BRACKETS}", re.sub(r"[\[\]]", "", text))
        found = [_ATTACK.fullmatch(each.strip()) for each in pieces]
        counts = [int(each["count"] or 1) if each else 1 for each in found]
        routine: list[tuple[int, str]] = []
        for index, each in enumerate(found):
            # Damage is listed for each kind of attack, or for each one.
            at = index if len(self._apart) == len(found) else sum(counts[:index])
            apart = self._apart[min(at, len(self._apart) - 1)] if self._apart else ""
            if each and counts[index] and (name := self._add(each, each["damage"] or apart)):
                routine.append((counts[index], name))
            else:
                self.is_whole = False
        is_sound = sum(count for count, _ in routine) <= limits.ATTACKS_AT_ONCE
        self.is_whole &= is_sound and len(set(self._apart)) <= max(1, len(found))
        return tuple(routine) if is_sound else ()

    def _add(self, attack: re.Match[str], damage: str) -> str | None:
        bonus, dice = attack["bonus"] or self._bonus, _DAMAGE.match(damage)
        if bonus is None or dice is None:
            return None
        type = next((each for each in DAMAGE_TYPES if damage.lower() == f"{dice[0]} {each}"), "")
        try:
            name = clauses.name_of(one_of(attack["name"] or "attack").strip().capitalize(), ACTION)
            action = replace(
                does.read(f"+0, {_as_dice(dice)} {type} damage"), bonus=Formula(flat=int(bonus))
            )
        except Refused:
            return None
        if damage.removeprefix(dice[0]).strip().lower() not in ("", "hp", type):
            self.riders[name] = damage
        self.uses_default |= not attack["bonus"]
        return name if self.actions.setdefault(name, action) == action else None


def _as_dice(damage: re.Match[str]) -> str:
    """Write a range as dice: `2-8` is 2d4, and `2-7` is 1d6+1."""
    if not damage[1]:
        return damage[0]
    low, high = int(damage[1]), int(damage[2])
    return f"{low}d{high // low}" if low and high % low == 0 else f"1d{high - low + 1}{low - 1:+}"
