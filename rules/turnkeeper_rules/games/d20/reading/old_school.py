"""What follows from several stats together, which is mostly how old-school blocks put things."""

import re
from contextlib import suppress

from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.sheet import ACTION, NONE, NOTE
from turnkeeper_rules.games.d20.stats import BY_NAME
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES
from turnkeeper_rules.refusal import Refused

from . import attack_lists, values
from .draft import Draft

_HIT_DICE = re.compile(
    r"(?:(?P<part>1/[248]|[½¼]|0?\.5)|(?P<count>[0-9]{1,2})(?: ?(?P<more>[-+] ?[0-9]{1,2}))?)"
    r"\**(?: ?\((?P<hp>[0-9]{1,4}) ?hp\))?(?![0-9d/-]| ?hp| hit p| to )",
    re.I,
)
_SIDES = {"1/2": 4, "½": 4, "0.5": 4, ".5": 4, "1/4": 2, "¼": 2, "1/8": 1}
_PACE = r"([0-9]{1,3})(['’′]| ?ft\.?)?(?: ?\(([0-9]{1,3})(?:['’′]| ?ft\.?)?\))?"
_IN_COLUMNS = re.compile(r"(?:[0-9][-+/0-9*]*(?: \([^()]*\))?(?: |$)){2,}")
_NEXT_COLUMN = re.compile(r"(?<![-,+/x×])(?<!\bor)(?<!\bto)(?<!\band) (?=[0-9])(?![^()]*\))")


def complete(draft: Draft, *, pasted: bool) -> None:
    """Turn hit dice, THAC0, movement and attacks into the stats that a sheet has."""
    given = {name: str(draft.stats.pop(name)) for name in values.AS_WRITTEN if name in draft.stats}
    if removes_attack := given.get("attack") == NONE:
        del given["attack"]
    if _IN_COLUMNS.fullmatch(given.get("hd", "")):
        draft.assume("Of a block with several columns, the first is used")
        draft.note("Columns", " ".join(f"{name}: {text}." for name, text in given.items()))
        draft.stats.pop("size", None)  # A word such as Huge in the title heads another column.
        given = {name: _NEXT_COLUMN.split(text)[0] for name, text in given.items()}
    count = _read_hit_dice(draft, given["hd"]) if "hd" in given else None
    is_old = "thac0" in given or (count is not None and "con" not in draft.stats)
    notes = {key.lower(): str(text) for key, text in draft.stats.items()}
    _read_save(draft, save_as := notes.get(f"{NOTE} save as", ""))
    # Only Basic Fantasy has “Save As” and an ascending AC. Its brackets hold a turning distance.
    per_round = bool(save_as) and "thac0" not in given
    if isinstance(ac := draft.stats.get("ac"), int):
        if is_old and ac < 10 and not draft.has_ascending_ac:
            draft.assume("An AC under 10 was read as descending, and taken from 19")
            ac, per_round = values.UNARMORED - ac, False
        draft.stats["ac"] = BY_NAME["ac"].read(str(ac))
    if "move" in given:
        _read_movement(draft, given["move"], is_old=is_old, per_round=per_round)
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
    return 0 if re.search(r"(?:hp|hit points?)$", text, re.I) else None


def _read_save(draft: Draft, save_as: str) -> None:
    """Follow the middle one of a fighter's five saves, which improves by about 1 in 3 levels."""
    if "save" not in draft.stats and (level := re.search(r"[0-9]{1,2}", save_as)):
        draft.assume("“Save As” was read as a save of 14, less 1 for every 3 levels")
        draft.put("save", max(2, 14 - int(level[0]) // 3))


def _read_movement(draft: Draft, text: str, *, is_old: bool, per_round: bool) -> None:
    """Read `120' (40')`, where the second is for a fight, or `12`, which stands for the same."""
    walks = re.match(_PACE, text)
    flies = re.search(rf"\bfly(?:ing)?:? {_PACE}", text, re.I) or re.search(
        rf"{_PACE}(?= \(?(?:when )?fly)", text, re.I
    )
    other = re.search(rf"\b(?:swim|burrow)\w*:? {_PACE}", text, re.I)
    paces = [pace for pace in (walks, flies) if pace] or [*filter(None, [other])]
    if near := re.match(r"(double )?near\b", text, re.I):
        draft.assume("A movement of “near” was read as 30 ft")
        draft.stats.setdefault("speed", 60 if near[1] else 30)
    if not paces or "speed" in draft.stats:
        draft.note("Move", text)
        return
    speeds = [int(pace[1]) if per_round else _feet_of(draft, pace, is_old=is_old) for pace in paces]
    if not walks or max(speeds) > speeds[0]:
        draft.assume(values.BEST_SPEED)
    draft.put("speed", max(speeds))
    is_whole = walks and not text[walks.end() :].strip(" .") and not (per_round and walks[3])
    draft.note("Move", "" if is_whole else text)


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
    if (type := given.get("damage type", "")).lower() in DAMAGE_TYPES and re.fullmatch(
        attack_lists.DAMAGE, damage
    ):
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
    if typed.isdigit() and damage and bonus is None and hit_dice is None:
        draft.assume("A plain number for the attack was read as its bonus")
        typed, bonus = "", int(typed)
    listed = attack_lists.read(typed, damage, hit_dice if bonus is None else bonus)
    if listed.uses_default and bonus is None:
        draft.assume("With no THAC0 or attack bonus, the bonus is the number of hit dice")
    for name, action in listed.actions.items():
        draft.put(f"{ACTION} {name}", str(action))
        draft.note(name, "; ".join(dict.fromkeys(listed.unread[name])))
    if not listed.actions:
        for name in ("attack", "damage", "thac0", "to hit"):
            draft.note("Attacks", f"{name}: {given[name]}." if name in given else "")


def _attack_bonus(given: dict[str, str]) -> int | None:
    if stated := re.search(r"\[([-+]?[0-9]{1,2})\]", given.get("thac0", "")):
        return int(stated[1])
    if thac0 := re.match(r"[0-9]{1,2}\b", given.get("thac0", "")):
        return values.UNARMORED - int(thac0[0])
    bonus = re.match(r"[-+]?[0-9]{1,2}\b", given.get("to hit", ""))
    bonus = bonus or re.search(r"(?<=\()\+[0-9]{1,2}(?=\))", given.get("hd", ""))
    return int(bonus[0]) if bonus else None
