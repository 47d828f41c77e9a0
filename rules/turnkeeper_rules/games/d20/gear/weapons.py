"""The attacks that a character's weapons give it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from string import Template

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import ACTION
from turnkeeper_rules.games.d20.actions.steps.branches import OnMiss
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
    kit: catalog.Kit
    edition: str

    def actions(self, written: Mapping[str, str]) -> dict[str, str]:
        """Return the text of each attack, by its name. Those that are written take precedence."""
        weapons, found = self._weapons(), {}
        pair = self._pair(weapons)
        for weapon in weapons.values():
            is_paired = bool(pair) and "light" in weapon.properties
            if weapon.versatile and not stock.has_shield(self.kit):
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
            cost = self._mastery(pair).get("off_hand", "bonus action")
            found[f"Off-hand {pair.name}"] = f"{cost}, {self._attack(pair, OFF_HAND)}"
        return found | self._follow_ups(weapons, written)

    def _follow_ups(self, weapons: dict[str, Ware], written: Mapping[str, str]) -> dict[str, str]:
        """Return the actions that the masteries of its weapons give it."""
        found, named = {}, {name: catalog.identify(name, self.edition) for name in written}
        for name, weapon in {**weapons, **named}.items():
            if weapon and "does" in (mastery := self._mastery(weapon)):
                bare = self._attack(weapon, is_bare=True)
                text = Template(mastery["does"]).substitute(using=name, bare=bare)
                found[mastery["name"]] = str(does.read(text))
        return found

    def _mastery(self, weapon: Ware) -> dict[str, str]:
        """Return the texts of a weapon's mastery, if its wielder has mastered it."""
        if (weapon.base or weapon.name) not in self.grants.names("masters"):
            return {}
        figures = {**self.figures, "mod": self.figures[self._ability(weapon)]}
        words = {"weapon": weapon.name, "type": weapon.type}
        return {
            key: numbers.filled(Template(text).safe_substitute(words), figures)
            for key, text in content.rule("masteries", self.edition).get(weapon.mastery, {}).items()
        }

    def describing(self, name: str, text: str) -> str:
        """Add to a written attack what the weapon of its name is like."""
        weapon, line = catalog.identify(name, self.edition), does.read(text)
        if not (weapon and weapon.kind == WEAPON and line.bonus) or line.weapon:
            return text
        own = does.read(self._attack(weapon, "alone"))
        grazes = (step for step in own.harm.steps if isinstance(step, OnMiss))
        harm = replace(line.harm, steps=tuple(dict.fromkeys((*line.harm.steps, *grazes))))
        return str(replace(line, weapon=own.weapon, harm=harm))

    def is_trained(self, weapon: Ware) -> bool:
        names = {"", *map(str.lower, self.grants.names("weapons"))}
        kinds = weapon.group, *(f"{weapon.group} {trait}" for trait in weapon.properties)
        return not names.isdisjoint((*kinds, (weapon.base or weapon.name).lower()))

    def _weapons(self) -> dict[str, Ware]:
        """Return the best weapon of each name that can be used now."""
        carried = (
            _unattuned(ware) if ware.attunes and not item.equipped else ware
            for item, ware in self.kit
            if ware.kind == WEAPON and not stock.why_idle(self.kit, ware)
        )

        def rank(ware: Ware) -> tuple[bool, int, int]:
            """One that suits the other hand is not the first choice for this one."""
            return "off_hand" in self._mastery(ware), ware.bonus, len(ware.materials)

        return {ware.name: ware for ware in sorted(carried, key=rank)}

    def _pair(self, weapons: dict[str, Ware]) -> Ware | None:
        """Return the weapon for the other hand: one with a mastery for it, or the second best."""
        needed = {*content.rule("off_hand_properties", self.edition)}
        light = [
            ware
            for item, ware in self.kit
            if ware.name in weapons and needed <= {*ware.properties}
            if item.equipped or not ware.attunes
            for _ in range(min(2, item.count))
        ]
        light.sort(key=lambda ware: _mean(self._attack(ware)))
        if len(light) < 2 or stock.has_shield(self.kit):
            return None
        return next((ware for ware in light[::-1] if "off_hand" in self._mastery(ware)), light[-2])

    def _routines(self, attacks: dict[str, str]) -> list[str]:
        """A multiattack uses the first that reaches: the one in hand, else melee before ranged."""
        held = {ware.name for item, ware in self.kit if item.equipped}

        def rank(name: str) -> tuple[bool, bool, float]:
            return name not in held, does.read(attacks[name]).is_ranged(None), -_mean(attacks[name])

        quick = (name for name, text in attacks.items() if "loading" not in does.read(text).weapon)
        return sorted(quick, key=rank)[:_MOST_ROUTINES]

    def _martial_die(self) -> int:
        is_burdened = any(i.equipped and w.is_worn for i, w in self.kit)
        return 0 if is_burdened else self.grants.number("martial_arts")

    def _ability(self, weapon: Ware) -> str:
        traits = {*weapon.properties}
        if "finesse" in traits or ({"monk weapon", "unarmed"} & traits and self._martial_die()):
            return max("str", "dex", key=self.figures.__getitem__)
        return "dex" if "ranged weapon" in traits else "str"

    def _attack(self, weapon: Ware, *how: str, is_bare: bool = False) -> str:
        traits, dice, mastery = [*weapon.properties, *how], weapon.damage, self._mastery(weapon)
        die = self._martial_die() if {"monk weapon", "unarmed"} & {*traits} else 0
        if die and Formula.read(f"1d{die}").mean > Formula.read(dice).mean:
            dice = f"1d{die}"
        is_ranged, ability = "ranged weapon" in traits, self._ability(weapon)
        traits += ["strength"] * (ability == "str") + [weapon.mastery] * bool(mastery)
        traits += ["one-handed"] * (weapon is not _FISTS and "two-handed" not in traits)

        shot = weapon.ammunition and stock.source(self.kit, weapon.ammunition)
        parts = (weapon, shot[1]) if shot else (weapon,)
        bonus, modifier = sum(part.bonus for part in parts), self.figures[ability]
        materials = {material for part in parts for material in part.materials}
        materials |= {MAGICAL} if bonus or weapon.base else set()
        to_hit = modifier + bonus + self.figures["prof"] * self.is_trained(weapon)
        to_hit += self.grants.number("ranged_attack") * is_ranged
        if {_MELEE, "one-handed", "alone"} <= {*traits}:
            bonus += self.grants.number("one_weapon_damage")
        if is_bare or (OFF_HAND in how and not self.grants.number("off_hand_modifier")):
            modifier = min(0, modifier)
        clauses = (
            f"{to_hit:+}",
            dice and f"{_plus(dice, modifier + bonus)} {weapon.type}",
            mastery.get("attack"),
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
