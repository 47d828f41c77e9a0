"""A Foundry actor's weapons and features, written out as a stat block would have them."""

import re
from typing import Any

from turnkeeper_rules.games.d20.reading.markup import without_html
from turnkeeper_rules.games.d20.terms import ABILITIES

from .shape import Entry, as_list, at, fields_of, number, objects, words

_ENRICHER = re.compile(
    r"(?:\[\[/?(\w+) ?((?:[^\[\]]|\[[^\[\]]*\])*)\]\]|[@&](\w+)\[([^\[\]]*)\])(?:\{([^{}]*)\})?"
)
_DICE = re.compile(r"([0-9]{1,4})d([0-9]{1,4})")
_TERM = re.compile(r"[-+]?[^-+]+")
_PERIODS = {
    "day": "{}/Day",
    "dawn": "{}/Day",
    "sr": "{}/Short Rest",
    "lr": "{}/Long Rest",
    "recharge": "Recharge {1}",
}


def system_of(document: Entry) -> Entry:
    """Before Foundry 10, `system` was called `data`."""
    return fields_of(document.get("system") or document.get("data"))


def average(formula: str) -> int:
    terms = _TERM.findall(formula.replace(" ", ""))
    dice = ((term, _DICE.search(term)) for term in terms)
    doubled = sum(
        int(die[1]) * (int(die[2]) + 1) * (-1 if term[0] == "-" else 1) if die else 2 * number(term)
        for term, die in dice
    )
    return doubled // 2


class Actor:
    def __init__(self, entry: Entry) -> None:
        self.name, self.system = words(entry.get("name")), system_of(entry)
        items = objects(entry.get("items"))
        self.item_names = {words(item.get("_id")): words(item.get("name")) for item in items}
        levels = sum(number(system_of(item).get("levels")) for item in items)
        self.proficiency = 2 + max(0, (number(at(self.system, "details.cr")) or levels) - 1) // 4

    def modifier(self, score: str) -> int:
        return ((number(at(self.system, f"abilities.{score}.value")) or 10) - 10) // 2

    def trained(self, times: Any) -> int:
        return self.proficiency // 2 if times == 0.5 else self.proficiency * number(times)

    def formula(self, text: Any, modifier: int = 0) -> str:
        """Put numbers in place of references such as `@mod`, and add the numbers up."""
        known = {f"@abilities.{score}.mod": self.modifier(score) for score in ABILITIES}
        known |= {"@mod": modifier, "@prof": self.proficiency, "@attributes.prof": self.proficiency}
        constant, others = 0, ""
        for term in _TERM.findall(re.sub(r"\s|\[[^\[\]]*\]", "", words(text))):
            bare, sign = term.lstrip("+-"), -1 if term[0] == "-" else 1
            if bare in known or bare.isdecimal():
                constant += sign * known.get(bare, number(bare))
            else:
                others += f"{'-' if sign < 0 else '+'}{bare}"
        return (others + (f"{constant:+}" if constant else "")).removeprefix("+")

    def total(self, text: Any) -> int:
        return number(self.formula(text))


class Item:
    def __init__(self, actor: Actor, item: Entry) -> None:
        self.actor, self.system = actor, system_of(item)
        self.name, self.kind = words(item.get("name")), words(item.get("type"))
        self.armor_kind = words(at(self.system, "armor.type") or at(self.system, "type.value"))
        stored = fields_of(self.system.get("activities")).items()
        self._activities = {
            key: fields_of(value) for key, value in stored
        } or self._old_activities()
        self.activity = self._activity("", "attack")

    def armor(self) -> int:
        return sum(number(at(self.system, f"armor.{key}")) for key in ("value", "magicalBonus"))

    def heading(self) -> str:
        """Return the name, with any limit and cost that it does not already state."""
        notes = []
        for uses in (self.system.get("uses"), self.activity.get("uses")):
            recovery = next(iter(objects(at(uses, "recovery"))), {})
            period, most = words(recovery.get("period") or at(uses, "per")), number(at(uses, "max"))
            if most and period in _PERIODS:
                notes.append(_PERIODS[period].format(most, number(recovery.get("formula")) or 6))
        if lowest := number(at(self.system, "recharge.value")):
            notes = [f"Recharge {lowest}"]
        use = self.activity.get("activation")
        cost = number(at(use, "value") or at(use, "cost")) if at(use, "type") == "legendary" else 0
        notes = [*notes[:1], *[f"Costs {cost} Actions"] * (cost > 1)]
        missing = (note for note in notes if note[:5].lower() not in self.name.lower())
        return self.name + "".join(f" ({note})" for note in missing)

    def text(self) -> str:
        """Return the description, after any attack or save that only the fields have."""
        text = without_html(words(at(self.system, "description.value")))
        text = " ".join(_ENRICHER.sub(self._enriched, text).split())
        text = re.sub(r"\b(damage|DC) \1\b", r"\1", text)
        attack, save = self._activity("", "attack"), self._activity("", "save")
        if attack.get("type") == "attack" and not re.search(r"to hit|Attack Roll: ?[-+]", text):
            text = f"{self._attack(attack)}. Hit: {self._damage(attack)}. {text}"
        if save.get("type") == "save" and not re.search(r"\bDC ?[0-9]", text):
            shape, size = (words(at(save, f"target.template.{key}")) for key in ("type", "size"))
            area = f"each creature in a {size}-foot {shape}" if size else "one creature"
            failure = f" Failure: {damage}." if (damage := self._damage(save)) else ""
            half = " Success: Half damage." * (at(save, "damage.onSave") == "half")
            saving = f"{self._ability(save)} Saving Throw: DC {self._dc(save)}"
            text += f" {saving}, {area}.{failure}{failure and half}"
        return text.strip()

    def _old_activities(self) -> dict[str, Entry]:
        """Before version 4 of the system, an item had the fields of its activities."""
        old, kind = self.system, words(self.system.get("actionType"))
        pairs = (p for p in as_list(at(old, "damage.parts")) if isinstance(p, list) and p)
        parts = [{"custom": {"enabled": True, "formula": p[0]}, "types": p[1:]} for p in pairs]
        use = {"activation": old.get("activation"), "damage": {"parts": parts}}
        found: dict[str, Entry] = {}
        if kind in ("mwak", "rwak", "msak", "rsak"):
            how = {
                "value": "melee" if kind[0] == "m" else "ranged",
                "classification": "spell" if kind[1] == "s" else "weapon",
            }
            bonus = old.get("attackBonus") or at(old, "attack.bonus")
            roll = {"ability": old.get("ability"), "bonus": bonus, "type": how}
            found["attack"] = {**use, "type": "attack", "attack": roll}
        if ability := at(old, "save.ability"):
            scaling = words(at(old, "save.scaling")).replace("flat", "")
            save = {
                "ability": ability,
                "dc": {"calculation": scaling, "formula": at(old, "save.dc")},
            }
            area = {"type": at(old, "target.type"), "size": at(old, "target.value")}
            aimed = {"template": area} if at(old, "target.units") == "ft" else {}
            found["save"] = {
                **({} if found else use),
                "type": "save",
                "save": save,
                "target": aimed,
            }
        return found or {"use": use}

    def _activity(self, settings: str, kind: str) -> Entry:
        """Return the activity that an enricher names, or the first of a kind, or the first."""
        named = re.search(r"activity=(\w+)", settings)
        if named and named[1] in self._activities:
            return self._activities[named[1]]
        every = [*self._activities.values()]
        return next((activity for activity in every if activity.get("type") == kind), every[0])

    def _enriched(self, found: re.Match[str]) -> str:
        command, settings, label = found[1] or found[3], (found[2] or found[4] or ""), found[5]
        plain = re.sub(r"\b(?:activity|format|apply|average)=\S+|\b\w+=|#.*", "", settings)
        plain = re.sub(r"\b(?:average|extended|long|short)\b", "", plain).strip()
        if command == "attack":
            return self._attack(self._activity(settings, "attack"), number(plain))
        if command in ("damage", "heal", "healing"):
            activity = self._activity(settings, "attack" if command == "damage" else "heal")
            hit = "Hit: " * ("extended" in settings)
            if written := re.fullmatch(r"(.*?(?:[0-9]|@[\w.]+))((?: +[a-z/|]+)*)", plain):
                return hit + self._rolled(written[1], written[2].split(), activity)
            return hit + self._damage(activity)
        if command == "save" and not label:
            activity, dc = self._activity(settings, "save"), re.search("[0-9]+", plain)
            ability = next((v for k, v in ABILITIES.items() if k in plain.lower()), None)
            saving = (
                f"DC {dc[0] if dc else self._dc(activity)} {ability or self._ability(activity)}"
            )
            return saving + " saving throw" * ("long" in settings)
        if command == "lookup":
            return self._looked_up(settings) or label or settings
        return label or self.actor.item_names.get(plain.rpartition(".")[2]) or plain

    def _looked_up(self, settings: str) -> str:
        path, activity = settings.partition(" ")[0].lstrip("@"), self._activity(settings, "save")
        if path.endswith("healing.formula"):
            return self.actor.formula(
                _formula(fields_of(self._activity(settings, "heal").get("healing")))
            )
        if path == "save.dc.value":
            return str(self._dc(activity))
        if re.fullmatch(r"attributes\.spell\.?dc", path):
            return str(8 + self.actor.proficiency + self._modifier_of("spellcasting"))
        sources = {"name": self.actor.name, "item": {"name": self.name}}, activity, self.system
        values = (at(source, path) for source in (*sources, self.actor.system))
        text = words(next(filter(None, values), None))
        return text.lower() if "lowercase" in settings else text

    def _is_ranged(self, activity: Entry) -> bool:
        kind = at(activity, "attack.type.value")
        return kind == "ranged" if kind else self.armor_kind.endswith("R")

    def _modifier_of(self, ability: str) -> int:
        if ability.startswith("spell"):
            ability = words(at(self.actor.system, "attributes.spellcasting"))
        return self.actor.modifier(ability)

    def _modifier(self, activity: Entry) -> int:
        is_spell = at(activity, "attack.type.classification") == "spell"
        if ability := words(at(activity, "attack.ability")) or "spell" * is_spell:
            return self._modifier_of(ability)
        properties = self.system.get("properties")
        if at(properties, "fin") or "fin" in as_list(properties):
            return max(map(self.actor.modifier, ("str", "dex")))
        return self.actor.modifier("dex" if self._is_ranged(activity) else "str")

    def _attack(self, activity: Entry, given: int = 0) -> str:
        bonus = self.actor.total(at(activity, "attack.bonus"))
        if not at(activity, "attack.flat"):
            bonus += self._modifier(activity) + number(self.system.get("magicalBonus"))
            bonus += 0 if self.system.get("proficient") == 0 else self.actor.proficiency
        reach, near, far = (
            number(at(self.system, f"range.{k}")) for k in ("reach", "value", "long")
        )
        near = near or number(at(activity, "range.value"))
        ranged = f"range {near}{f'/{far}' if far else ''} ft"
        if self._is_ranged(activity):
            kind, where = "Ranged", ranged
        elif far:
            kind, where = "Melee or Ranged", f"reach {reach or 5} ft. or {ranged}"
        else:
            kind, where = "Melee", f"reach {reach or near or 5} ft"
        return f"{kind} Attack Roll: {given or bonus:+}, {where}"

    def _damage(self, activity: Entry) -> str:
        parts = objects([*as_list(at(activity, "damage.parts")), activity.get("healing")])
        rolled = [self._rolled(_formula(part), part.get("types"), activity) for part in parts]
        base = fields_of(at(self.system, "damage.base"))
        if at(activity, "damage.includeBase") and (formula := _formula(base)):
            formula += "+@mod" * ("@mod" not in formula and bool(_DICE.search(formula)))
            formula += f"+{number(self.system.get('magicalBonus'))}"
            rolled.insert(0, self._rolled(formula, base.get("types"), activity))
        return " plus ".join(rolled)

    def _rolled(self, formula: str, types: Any, activity: Entry) -> str:
        dice = self.actor.formula(formula, self._modifier(activity))
        amount = f"{average(dice)} ({dice})" if _DICE.search(dice) else dice
        kind = " or ".join(map(words, as_list(types)))
        return amount if kind in ("", "healing", "temphp") else f"{amount} {kind} damage"

    def _ability(self, activity: Entry) -> str:
        return ABILITIES.get(words(at(activity, "save.ability"))[:3], "")

    def _dc(self, activity: Entry) -> int:
        if ability := words(at(activity, "save.dc.calculation")):
            return 8 + self.actor.proficiency + self._modifier_of(ability)
        return self.actor.total(at(activity, "save.dc.formula"))


def _formula(part: Entry) -> str:
    if at(part, "custom.enabled"):
        return words(at(part, "custom.formula"))
    sides = number(part.get("denomination"))
    dice = f"{number(part.get('number')) or 1}d{sides}" if sides else ""
    return "+".join(filter(None, (dice, words(part.get("bonus")))))
