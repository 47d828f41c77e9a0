"""The grammar of modifiers: `+1d4 attacks`, `advantage on dex saves`, `resist fire if close`.

This knows only their shapes. Each game accepts those that mean something under its rules.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice import DiceError
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.dice.sums import Sum
from turnkeeper_rules.refusal import Refused

ADD, FLAG, CRIT = "add", "flag", "crit on"
ADVANTAGE, DISADVANTAGE, FAILS = "advantage", "disadvantage", "fails"
RESIST, IMMUNE, VULNERABLE = DEFENCES = ("resist", "immune", "vulnerable")
BASE, AT_LEAST = "base", "at least"
"""Of AC. The kind of a base is the abilities that are added to it."""
AGAINST_IT = "against it"
"""The attacks that are made on the bearer."""
DAMAGE_TO_IT = "damage against it"
"""The damage of the hits on the bearer."""

_SPELLINGS = {
    "attacks": r"attacks?(?: rolls?)?|hit|atk",
    "saves": r"saves?|saving throws?",
    "checks": r"checks?",
    "damage": r"damage(?: rolls?)?|dmg",
    "AC": r"ac|armou?r(?: class)?",
    "speed": r"(?:ft\.? |feet )?(?:of )?(?:speed|movement)",
    AGAINST_IT: r"(?:attacks? )?against (?:it|me|them|you)",
    DAMAGE_TO_IT: r"(?:damage|dmg) (?:against (?:it|me|them|you)|taken)",
}
_SUBJECT = (
    r"(?:(?:bonus|penalty) )?(?:(?:to|on) )?(?:all )?(?:(?P<kind>[a-z ]+?) (?:to )?)??"
    rf"(?P<to>{'|'.join(_SPELLINGS.values())}|initiative)"
)
_AMOUNT = rf"(?P<amount>(?:[-+] ?(?:{DICE}|[0-9]{{1,9}}) ?)+?)"
_FORMS = [
    (does, re.compile(pattern))
    for does, pattern in (
        (ADD, rf"{_AMOUNT} ?{_SUBJECT}"),
        (ADD, rf"{_SUBJECT}:? ?{_AMOUNT}"),
        (ADVANTAGE, rf"adv(?:antage)? {_SUBJECT}"),
        (DISADVANTAGE, rf"dis(?:adv(?:antage)?)? {_SUBJECT}"),
        (FAILS, rf"fails? {_SUBJECT}"),
        (RESIST, r"resist(?:s|ant|ance)? (?:to )?(?P<to>[a-z]+)(?: damage)?"),
        (IMMUNE, r"immun(?:e|ity) (?:to )?(?P<to>[a-z]+)(?: damage)?"),
        (VULNERABLE, r"vulnerab(?:le|ility) (?:to )?(?P<to>[a-z]+)(?: damage)?"),
        (BASE, r"(?P<to>ac) (?P<amount>[0-9]{1,2}) ?\+ ?(?P<kind>[a-z]{3}(?:\+[a-z]{3})?)"),
        (AT_LEAST, r"(?P<to>ac) at least (?P<amount>[0-9]{1,2})"),
        (CRIT, r"crit(?:s|ical|icals)? on (?:a )?(?P<amount>[2-9]|1[0-9])(?: ?- ?20|\+)?"),
    )
]
_REWORDED = {
    r"^(.*against \w+) (?:have|has|get) ((?:dis)?advantage)\b": r"\2 \1",
    r"^takes (?=[-+])(.+?(?:damage|dmg))(?! against)\b": r"\1 against it",
    r"(damage|dmg) (?=from )": r"\1 against it ",
    r"(?<=against it )from (?:me|you|(?:its |the )?(?:giver|caster))\b": "if from giver",
}
"""Other ways to say one of `_FORMS`, which are replaced in this order."""
_FACT = re.compile(r" (if|unless) ")


@dataclass(frozen=True)
class Modifier:
    """`str` gives a text that `read` takes."""

    does: str
    to: str = ""
    """What it changes. For a `FLAG`, which is any text of no other shape, this is that text."""
    kind: str = ""
    """A word that narrows `to`, such as `dex` for saves, or the type of added damage."""
    amount: Sum = field(default_factory=Sum)
    facts: tuple[str, ...] = ()
    """It applies only while all of these hold. Each starts with `if` or `unless`."""

    def __str__(self) -> str:
        subject = f"{self.kind} {self.to}".strip()
        if self.does == ADD:
            subject = f"{self.kind} to damage".strip() if self.to == "damage" else subject
            text = f"{self.amount.signed} {subject}"
        elif self.does in (ADVANTAGE, DISADVANTAGE) and self.to != AGAINST_IT:
            text = f"{self.does} on {subject}"
        elif self.does == BASE:
            text = f"{self.to} {self.amount}+{self.kind}"
        elif self.does == AT_LEAST:
            text = f"{self.to} {AT_LEAST} {self.amount}"
        else:
            text = {FLAG: subject, CRIT: f"{CRIT} {self.amount}"}.get(self.does, "")
        return " ".join((text or f"{self.does} {subject}", *self.facts))


@lru_cache(maxsize=2048)
def read(text: str) -> Modifier:
    text = text.lower()
    for words, usual_words in _REWORDED.items():
        text = re.sub(words, usual_words, text)
    body, facts = with_facts(text)
    for does, form in _FORMS:
        if found := form.fullmatch(body):
            to, kind, amount = (found.groupdict().get(p) or "" for p in ("to", "kind", "amount"))
            usual = (name for name, words in _SPELLINGS.items() if re.fullmatch(words, to))
            return Modifier(does, next(usual, to), kind, _amount(amount), facts)
    return Modifier(FLAG, body, facts=facts)


def with_facts(text: str) -> tuple[str, tuple[str, ...]]:
    """Split `advantage on attacks if close` into what it does, and when."""
    body, *rest = _FACT.split(text)
    return body, tuple(map(" ".join, zip(rest[::2], rest[1::2], strict=True)))


def _amount(text: str) -> Sum:
    try:
        amount = Sum.read(text.strip().removeprefix("+") or "0")
    except DiceError as error:
        raise Refused(str(error)) from None
    most = limits.MODIFIER
    if amount.totals[0] < -most or amount.totals[-1] > most:
        raise Refused(f"{quote(text.strip())} is too much. Keep it within ±{most}.")
    return amount
