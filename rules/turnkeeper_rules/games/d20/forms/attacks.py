"""A form's rows of attacks. One that the character's gear gives anyway is left to the gear."""

import re
from dataclasses import replace

from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20.actions import clauses, does
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import Damage
from turnkeeper_rules.games.d20.actions.notation import Line
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.games.d20.compendium import entries
from turnkeeper_rules.games.d20.compendium.entries import key_of
from turnkeeper_rules.games.d20.gear import catalog
from turnkeeper_rules.games.d20.gear.catalog import WEAPON, Ware
from turnkeeper_rules.games.d20.sheet import ACTION, named
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES, MAGICAL, WEAPON_DAMAGE
from turnkeeper_rules.refusal import Refused

from .belongings import name_of, ware_of
from .lineage import label
from .printed import AttackRow
from .trial import Trial

_FISTS, _PLAIN_FISTS = "Unarmed Strike", "+str+prof, 1+str bludgeoning"
_DICE = r"[0-9]{0,2}d[0-9]{1,3}"
_FLAT = r"(?:[-+] ?(?:[0-9]{1,2}|str|dex)(?![0-9]*d[0-9])\b ?)"
_DAMAGE = re.compile(
    rf"(?P<dice>{_DICE}|[0-9]{{1,2}}\b) ?(?P<other>/ ?(?:{_DICE}|[0-9]{{1,2}}) ?|\({_DICE}\) ?)?"
    rf"(?P<flat>{_FLAT}{{0,3}})[ /,(]*(?P<type>[a-z]*(?![a-z0-9]))?[.)]* ?"
)
_RANGE = re.compile(r"\(([0-9]{1,3})/([0-9]{1,4})\)")
_MOST_ATTACKS = 15


def settle(trial: Trial) -> None:
    printed, seen = trial.printed, set[tuple[str, ...]]()
    spells = {key_of(spell.name) for spell in printed.spells}
    if len(printed.attacks) > _MOST_ATTACKS:
        printed.unread.append(f"the attacks after the first {_MOST_ATTACKS}")
    for row in printed.attacks[:_MOST_ATTACKS]:
        is_spell = key_of(row.name) in spells or entries.find("spell", row.name, trial.edition)
        if row[:3] in seen or is_spell:
            continue
        seen.add(row[:3])
        try:
            _settle(trial, row)
        except Refused:
            shown = quote(" ".join(filter(None, row[:3])))
            printed.doubts.append(f"The attack {shown} was left out. Add it with /action save.")
    rows = {name_of(row.name) for row in printed.attacks}
    odd = (i.name for i in trial.items if i.name not in rows and not ware_of(i.name, trial.edition))
    if unknown := [name for name in odd if _base_of(name, trial.edition)]:
        printed.unread.append(f"an attack for {listing(unknown)}")


def damage_in(text: str) -> tuple[list[Damage], bool]:
    """Read `1d8+3 slashing + 1d6 fire`, or refuse. Also say whether any of it was passed over."""
    parts, rest, is_doubtful = list[Damage](), text.lower(), False
    while len(parts) < 3 and (found := _DAMAGE.match(rest)):
        word = found["type"] or ""
        types = [name for name in DAMAGE_TYPES if word and name.startswith(word)]
        is_clear = len(types) == 1 or (len(word) == 1 and types and types[0] in WEAPON_DAMAGE)
        formula = Formula.read(f"{found['dice']}{found['flat']}".strip())
        parts.append(Damage(formula, types[0] if is_clear else ""))
        is_doubtful |= bool(found["other"] or (word and not is_clear))
        rest = rest[found.end() :]
        if not (more := re.match(r"(?:\+|plus|and) ?", rest)):
            break
        rest = rest[more.end() :]
    if not parts:
        raise Refused(f"{quote(text)} is no damage.")
    return parts, is_doubtful or bool(rest)


def _settle(trial: Trial, row: AttackRow) -> None:
    ware = ware_of(row.name, trial.edition)
    ware = ware if ware and ware.kind == WEAPON else None
    is_fists = key_of(row.name) in (key_of(_FISTS), "unarmed")
    name = _FISTS if is_fists else ware.name if ware else clauses.name_of(label(row.name), ACTION)
    base = ware or _base_of(row.name, trial.edition)
    usual = _fists(trial) if is_fists else _ways(trial, base, is_own=bool(ware)) if base else []
    is_derived = bool(is_fists or (ware and trial.has_class))
    if is_derived and usual and not (row.bonus and row.damage):
        trial.printed.doubts.append(f"{name} is not printed in full, so it follows the rules.")
        return
    if not (hit := re.fullmatch(r"([-+]? ?[0-9]{1,2})(?: to hit)?", row.bonus)):
        raise Refused(f"{quote(row.bonus)} is no attack bonus.")
    (first, *more), is_doubtful = damage_in(row.damage)
    first = first._replace(formula=first.formula.filled_in(trial.table, trial.creature.sheet))
    wanted = int(hit[1].replace(" ", "")), first.formula
    if is_doubtful:
        read = " plus ".join(map(str, (first, *more)))
        trial.printed.doubts.append(f"{name}'s {quote(row.damage)} was read as {read}.")
    if is_derived and not more and any(_in_play(trial, way) == wanted for way in usual):
        return
    alike = (way for way in usual if _in_play(trial, way)[1].dice == first.formula.dice)
    line = next(alike, usual[0] if usual else _unknown(row))
    if is_derived and usual:
        trial.differs(name, _shown(wanted), _shown(_in_play(trial, line)))
    is_attuned = any(item.is_attuned and item.name == row.name for item in trial.printed.items)
    if (is_attuned or "+" in row.name) and MAGICAL not in line.properties:
        line = replace(line, properties=(MAGICAL, *line.properties))
    if f"{ACTION} {name}" in trial.given:  # The same weapon, with other numbers.
        name = clauses.name_of(f"Other {name}", ACTION)
    trial.update({f"{ACTION} {name}": _with(trial, line, wanted[0], first, more)})


def _with(trial: Trial, line: Line, bonus: int, first: Damage, more: list[Damage]) -> str:
    """Write an attack that comes to these figures, once features have added theirs."""
    action, old = line.compiled(), line.harm.damage
    formula = replace(first.formula, flat=first.formula.flat - trial.added("damage", to=action))
    parts = (Damage(formula, first.type or (old[0].type if old else "")), *(more or old[1:]))
    own = Formula(flat=bonus - trial.added("attacks", to=action))
    return str(does.read(str(replace(line, bonus=own, harm=replace(line.harm, damage=parts)))))


def _in_play(trial: Trial, line: Line) -> tuple[int, Formula]:
    action, sheet = line.compiled(), trial.creature.sheet
    bonus = (line.bonus or Formula()).filled_in(trial.table, sheet).flat
    parts = line.harm.damage
    damage = parts[0].formula.filled_in(trial.table, sheet) if parts else Formula()
    flat = damage.flat + trial.added("damage", to=action)
    total = replace(damage, flat=flat if damage.dice else max(0, flat))
    return bonus + trial.added("attacks", to=action), total


def _shown(attack: tuple[int, Formula]) -> str:
    return f"{attack[0]:+} {attack[1]}"


def _fists(trial: Trial) -> list[Line]:
    return [does.read(named(trial.stats, ACTION).get(_FISTS, _PLAIN_FISTS))]


def _ways(trial: Trial, ware: Ware, *, is_own: bool) -> list[Line]:
    """List a weapon's attacks, in one hand first. Only a known weapon uses up ammunition."""
    if not trial.has_class:
        reach = "" if "ranged weapon" in ware.properties else f"reach {ware.reach}"
        parts = ("+0", f"1 {ware.type}".strip(), reach, ware.range and f"range {ware.range}")
        return [does.read(", ".join(filter(None, parts)))]
    items = [item for item in trial.items if item.kind != "shield"]
    if not is_own:
        items = [Item(name=name) for name in (ware.name, ware.ammunition) if name]
    given = {name: value for name, value in trial.given.items() if not name.startswith(ACTION)}
    actions = named(building.derive(given, items).stats, ACTION)
    texts = (actions.get(f"{ware.name} (one-handed)"), actions.get(ware.name))
    lines = [does.read(text) for text in texts if text]
    return lines if is_own else [replace(line, supply=None) for line in lines]


def _base_of(name: str, edition: str) -> Ware | None:
    """Find the plain weapon in a name such as `Longsword of Vengeance`."""
    words = label(name).split()
    runs = (" ".join(words[at : at + size]) for size in (2, 1) for at in range(len(words)))
    wares = filter(None, (catalog.identify(run, edition) for run in runs))
    return next((ware for ware in wares if ware.kind == WEAPON and not ware.base), None)


def _unknown(row: AttackRow) -> Line:
    notes, found = row.notes.lower(), _RANGE.search(row.notes)
    reach = "reach 10" if "reach" in notes else "" if found and "thrown" not in notes else "reach 5"
    parts = ("+0, 1d4", reach, found and f"range {found[1]}/{found[2]}")
    return does.read(", ".join(part for part in parts if part))
