"""Reading an effect as people type it: `1d4 damage, -1 to hit and can't act`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat.amounts import roll_amount
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.state import Effect
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.refusal import Refused, Unclear

from . import modifiers
from .modifiers import Modifier

LONGEST = 300

_OUT_COLD = Effect(no_actions=True, helpless=True)
_IMPLIED = {
    **dict.fromkeys(("asleep", "paralyzed", "paralysed", "petrified"), _OUT_COLD),
    "stunned": Effect(no_actions=True),
}
_SEPARATOR = re.compile(r"(?:[,;&]|\band\b|\bplus\b)(?![^()]*\))", re.I)
_WHEN = re.compile(r" ?(?:(?:each|every|per|a) |/ ?)(?:turn|round)\.?$|\.$")
_NONE = re.compile(r"none|nothing|no effects?|(?:a )?label(?: only)?")
_NO_ACTIONS = re.compile(
    r"no (?:actions?|turns?)|can(?:'?t|not) act|(?:skips?|loses?|miss(?:es)?)(?: an?| its)? turns?"
)
_MODIFIED = {
    "attacks": r"attacks?(?: rolls?)?|hit|atk",
    "checks": r"checks?|saves?|saving throws?",
    "defence": r"defen[cs]es?|def|ac|armou?r",
}
_POINTS = r"(?P<sign>[-+]?) ?(?P<points>[0-9]{1,9})"
_TO = r"(?:(?:bonus|penalty) )?(?:(?:to|on) )?(?:all )?"
_HEALING = re.compile(
    r"(?:heals?|healing|regains?|regen\w*):? (.+)|(.+?) (?:hp )?(?:of )?(?:heal\w*|regen\w*)"
)
_DAMAGE = re.compile(r"(?:(?:takes?|deals?|loses?|damage):? )?(.+?)(?: (?:of )?(damage|dmg))?")
_KIND_OF_DAMAGE = re.compile(r"(?<=[0-9)]) [a-z]+$")
_SHARED = re.compile(
    r"[-+] ?[0-9d]+(?: to| on)?|(?:dis)?advantage on|(?:resist|immun|vulnerab)\w*(?: to)?"
)
"""The start of a part, which serves for the next too: `+1d4 attacks and saves`."""
_EXAMPLES = ("1d4 damage", "2 healing", "+2 attacks", "-1 checks", "+1 defence", "no actions")


class Vocabulary(Protocol):
    """The part of a `Ruleset` that says which effects its game has."""

    @property
    def implied_effects(self) -> Mapping[str, Effect]: ...

    @property
    def effect_examples(self) -> Sequence[str]: ...

    def split_amount(self, amount: str) -> Sequence[tuple[str, str]]: ...

    def accept_modifier(self, modifier: Modifier) -> Modifier | None: ...


def read(rules: Vocabulary, condition: str, typed: str | None) -> Effect | None:
    """Return what a condition's name implies, with whatever was typed. `none` is a label only."""
    effect = {**_IMPLIED, **rules.implied_effects}.get(fold(condition), Effect())
    if len(typed or "") > LONGEST:
        raise Refused(f"Keep an effect to {LONGEST} characters.")
    parts = [part for each in _SEPARATOR.split(typed or "") if (part := each.strip())]
    if len(parts) == 1 and _NONE.fullmatch(_plain(parts[0])):
        return None
    last = ""
    for part in parts:
        text, start = _plain(part), _SHARED.match(last)
        shared = f"{start[0]} {text}" if start and text[:1].isalpha() else text
        last = shared if _is_a_subject(rules, text, shared) else text
        effect = _with(rules, effect, last, part)
    return effect if effect != Effect() else None


def check_amount(rules: Vocabulary, amount: str) -> None:
    """Refuse an amount now, and not as a turn starts, if it cannot be rolled."""
    for expression, _ in rules.split_amount(amount):
        roll_amount(DiceSource(lambda sides: (sides + 1) // 2), expression)


def check_modifier(rules: Vocabulary, text: str) -> None:
    if rules.accept_modifier(modifiers.read(text)) != modifiers.read(text):
        raise _not_understood(rules, text)


def _is_a_subject(rules: Vocabulary, text: str, shared: str) -> bool:
    is_flat = re.fullmatch("|".join(_MODIFIED.values()), text)
    return bool(is_flat or rules.accept_modifier(modifiers.read(shared)))


def _plain(part: str) -> str:
    return _WHEN.sub("", plain_minus(fold(part)))


def _with(rules: Vocabulary, effect: Effect, text: str, typed: str) -> Effect:
    if _NO_ACTIONS.fullmatch(text):
        return replace(effect, no_actions=True)
    if text == "helpless":
        return replace(effect, helpless=True)
    modifier = rules.accept_modifier(modifiers.read(text))
    if modifier and not _has_a_field(modifier):
        if len(effect.modifiers) >= limits.MODIFIERS_IN_AN_EFFECT:
            raise Refused(f"An effect can have {limits.MODIFIERS_IN_AN_EFFECT} modifiers.")
        return replace(effect, modifiers=tuple(dict.fromkeys((*effect.modifiers, str(modifier)))))
    for name, words in _MODIFIED.items():
        forms = rf"{_POINTS} ?{_TO}(?:{words})", rf"{_TO}(?:{words}):? ?{_POINTS}"
        if found := re.fullmatch(forms[0], text) or re.fullmatch(forms[1], text):
            points = getattr(effect, name) + _points(found, name, typed)
            if abs(points) > limits.MODIFIER:
                raise Refused(f"{quote(typed)} is too much. Keep it within ±{limits.MODIFIER}.")
            return replace(effect, **{name: points})
    if found := _HEALING.fullmatch(text):
        healing = _added(rules, effect.healing, found[1] or found[2], typed)
        return replace(effect, healing=healing)
    return replace(effect, damage=_added(rules, effect.damage, _damage(rules, text, typed), typed))


def _has_a_field(modifier: Modifier) -> bool:
    """Check for a plain number of the kinds that `Effect` holds for every game."""
    flat = Modifier(modifiers.ADD, modifier.to, amount=modifier.amount)
    return modifier == flat and not modifier.amount.dice and modifier.to in ("attacks", "checks")


def _points(found: re.Match[str], name: str, typed: str) -> int:
    if not found["sign"]:
        readings = [f"{sign}{found['points']} {name}" for sign in "+-"]
        advice = "needs a + to help, or a - to hinder. Give the change, not the new total."
        raise Unclear(f"{quote(typed)} {advice}", readings, typed)
    return int(found["sign"] + found["points"])


def _damage(rules: Vocabulary, text: str, typed: str) -> str:
    """Return the amount of a part that can only be damage, less any word such as `fire`."""
    found = _DAMAGE.fullmatch(text)
    can_add_damage = rules.accept_modifier(modifiers.read("+1 to damage"))
    if found is None or (found[1][0] in "+-" and (can_add_damage or not found[2])):
        raise _not_understood(rules, typed)
    if found[1][0] in "+-":
        raise Refused(
            f"{quote(typed)} reads as a change to the damage that its bearer deals, which this "
            "game cannot make. To hurt the bearer each turn, leave out the sign."
        )
    amount, is_named = found[1], found[0] != found[1]
    if found[2] and _fault(rules, amount):
        amount = _KIND_OF_DAMAGE.sub("", amount)
    if not is_named and not _fault(rules, amount) and not rules.split_amount(amount)[0][1]:
        readings = f"{amount} damage", f"{amount} healing"
        raise Unclear(f"{quote(typed)} could be damage or healing.", readings, typed)
    return amount


def _added(rules: Vocabulary, amounts: tuple[str, ...], amount: str, typed: str) -> tuple[str, ...]:
    if fault := _fault(rules, amount):
        is_amount = re.match(rf"[0-9(]|{DICE}", amount) is not None
        if isinstance(fault, Unclear) and fault.readings and is_amount:
            readings = (typed.lower().replace(fault.typed, each) for each in fault.readings)
            raise Unclear(str(fault), readings, typed)
        raise _not_understood(rules, typed, str(fault) if is_amount else "")
    if len(amounts) >= limits.AMOUNTS_IN_AN_EFFECT or len(amount) > limits.LABEL_LENGTH:
        raise Refused(f"With {quote(typed)} the effect is too long. Gather its dice.")
    return *amounts, amount


def _fault(rules: Vocabulary, amount: str) -> Refused | None:
    try:
        check_amount(rules, amount)
    except Refused as fault:
        return fault
    return None


def _not_understood(rules: Vocabulary, typed: str, why: str = "") -> Refused:
    advice = f"Write it like {', '.join((*_EXAMPLES, *rules.effect_examples))} or none."
    return Refused(f"I don't understand {quote(typed)} as an effect. {why or advice}")
