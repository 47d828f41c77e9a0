"""The attacks that a character's weapons give it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import ACTION
from turnkeeper_rules.games.d20.characters.grants import Grants
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.effects.wielding import OFF_HAND
from turnkeeper_rules.games.d20.notes import MULTIATTACK
from turnkeeper_rules.games.d20.terms import MAGICAL
from turnkeeper_rules.refusal import Refused

from . import catalog, stock
from .catalog import WEAPON, Ware

_MELEE = "melee weapon"
_FISTS = Ware(name="Unarmed Strike", damage="1", type="bludgeoning", properties=("unarmed",))
_MOST_ROUTINES = 8


@dataclass(frozen=True)
class Wielder:
    figures: numbers.Numbers
    grants: Grants
    items: Sequence[Item]
    edition: str

    def actions(self, written: Mapping[str, str]) -> dict[str, str]:
        """Return the text of each attack, by its name. Those that are written take precedence."""
        weapons, found = self._weapons(), {}
        pair = self._pair(weapons)
        for weapon in weapons.values():
            is_paired = bool(pair) and "light" in weapon.properties
            if weapon.versatile and not self._has_shield():
                found[weapon.name] = self._attack(_in_both_hands(weapon))
                found[f"{weapon.name} (one-handed)"] = self._attack(weapon, "alone")
            else:
                found[weapon.name] = self._attack(weapon, *(() if is_paired else ("alone",)))
        count = self.grants.number("attacks", 1)
        taken = {*map(fold, written)}
        found = {name: text for name, text in found.items() if fold(name) not in taken}
        own = {name: text for name, text in written.items() if _is_plain_attack(name, text)}
        if self._martial_die() or (count > 1 and not (weapons or own)):
            found[_FISTS.name] = self._attack(_FISTS)
        if count > 1 and (routines := self._routines(found | own)):
            found[MULTIATTACK] = " or ".join(f"{count} {name}" for name in routines)
        if pair:
            found[f"Off-hand {pair.name}"] = f"bonus action, {self._attack(pair, OFF_HAND)}"
        return found

    def describing(self, name: str, text: str) -> str:
        """Add to a written attack what the weapon of its name is like."""
        weapon, line = catalog.identify(name, self.edition), does.read(text)
        if not (weapon and weapon.kind == WEAPON and line.bonus) or line.weapon:
            return text
        return str(replace(line, weapon=does.read(self._attack(weapon, "alone")).weapon))

    def is_trained(self, weapon: Ware) -> bool:
        names = {"", *map(str.lower, self.grants.names("weapons"))}
        return weapon.group in names or (weapon.base or weapon.name).lower() in names

    def _carried(self) -> Iterator[tuple[Item, Ware]]:
        return catalog.carried(self.items, self.edition)

    def _has_shield(self) -> bool:
        return stock.has_shield(self.items, self.edition)

    def _weapons(self) -> dict[str, Ware]:
        """Return the best weapon of each name that can be used now."""
        carried = (
            _unattuned(ware) if ware.attunes and not item.equipped else ware
            for item, ware in self._carried()
            if ware.kind == WEAPON and not stock.why_idle(self.items, ware)
        )
        return {w.name: w for w in sorted(carried, key=lambda w: (w.bonus, len(w.materials)))}

    def _pair(self, weapons: dict[str, Ware]) -> Ware | None:
        """Return the weapon for the other hand, which is the second best of the light ones."""
        light = [
            ware
            for item, ware in self._carried()
            if ware.name in weapons and {"light", _MELEE} <= {*ware.properties}
            if item.equipped or not ware.attunes
            for _ in range(min(2, item.count))
        ]
        light.sort(key=lambda ware: _mean(self._attack(ware)))
        return light[-2] if len(light) > 1 and not self._has_shield() else None

    def _routines(self, attacks: dict[str, str]) -> list[str]:
        """A multiattack uses the first that reaches: the one in hand, else melee before ranged."""
        held = {ware.name for item, ware in self._carried() if item.equipped}

        def rank(name: str) -> tuple[bool, bool, float]:
            return name not in held, does.read(attacks[name]).is_ranged(None), -_mean(attacks[name])

        quick = (name for name, text in attacks.items() if "loading" not in does.read(text).weapon)
        return sorted(quick, key=rank)[:_MOST_ROUTINES]

    def _martial_die(self) -> int:
        is_burdened = any(i.equipped and w.is_worn for i, w in self._carried())
        return 0 if is_burdened else self.grants.number("martial_arts")

    def _attack(self, weapon: Ware, *how: str) -> str:
        traits, dice = [*weapon.properties, *how], weapon.damage
        die = self._martial_die() if {"monk weapon", "unarmed"} & {*traits} else 0
        if die and Formula.read(f"1d{die}").mean > Formula.read(dice).mean:
            dice = f"1d{die}"
        is_ranged = "ranged weapon" in traits
        abilities = (
            ("str", "dex") if die or "finesse" in traits else ("dex" if is_ranged else "str",)
        )
        ability = max(abilities, key=self.figures.__getitem__)
        traits += ["strength"] * (ability == "str")
        traits += ["one-handed"] * (weapon is not _FISTS and "two-handed" not in traits)

        shot = weapon.ammunition and stock.source(self.items, weapon.ammunition, self.edition)
        parts = (weapon, shot[1]) if shot else (weapon,)
        bonus, modifier = sum(part.bonus for part in parts), self.figures[ability]
        materials = {material for part in parts for material in part.materials}
        materials |= {MAGICAL} if bonus or weapon.base else set()
        to_hit = modifier + bonus + self.figures["prof"] * self.is_trained(weapon)
        to_hit += self.grants.number("ranged_attack") * is_ranged
        if {_MELEE, "one-handed", "alone"} <= {*traits}:
            bonus += self.grants.number("one_weapon_damage")
        if OFF_HAND in how and not self.grants.number("off_hand_modifier"):
            modifier = min(0, modifier)
        clauses = (
            f"{to_hit:+}",
            dice and f"{_plus(dice, modifier + bonus)} {weapon.type}",
            weapon.on_hit,
            not is_ranged and f"reach {weapon.reach}",
            weapon.range and f"range {weapon.range}",
            *sorted(materials),
            f"weapon ({', '.join(traits)})",
            weapon.ammunition and f"shoots {weapon.ammunition}",
        )
        return str(does.read(", ".join(clause for clause in clauses if clause)))


def _is_plain_attack(name: str, text: str) -> bool:
    """A multiattack could not list a name such as `Dagger x2`, or one that reads as a clause."""
    action = does.read_named(name, text)
    if not (action.bonus and action.is_free and action.cost == ACTION and action.level is None):
        return False
    with suppress(Refused):
        return does.read(f"2 {name}").routines == (((2, name),),)
    return False


def _plus(dice: str, flat: int) -> str:
    return str(max(0, int(dice) + flat)) if dice.isdigit() else f"{dice}{flat:+}"


def _in_both_hands(weapon: Ware) -> Ware:
    properties = (*weapon.properties, "two-handed")
    return replace(weapon, damage=weapon.versatile, range="", properties=properties)


def _unattuned(weapon: Ware) -> Ware:
    return replace(catalog.every(weapon.edition)[weapon.base], materials=weapon.materials)


def _mean(text: str) -> float:
    line = does.read(text)
    return sum(part.formula.mean for part in line.harm.damage if not part.facts)
