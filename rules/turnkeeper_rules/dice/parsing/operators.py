"""Parse the operators that follow dice or a set: keep, drop, reroll, explode, clamp, count."""

import re
from dataclasses import replace
from typing import Generic, TypeVar

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.errors import DiceError, quote
from turnkeeper_rules.dice.tree import (
    Clamp,
    Condition,
    Dice,
    Explode,
    Operator,
    RankFilter,
    Reroll,
    RerollAndAdd,
    Set,
    SuccessCount,
    ValueFilter,
)

from . import notes, tokens

Pool = TypeVar("Pool", Dice, Set)

ANY_FACES = range(1, limits.SIDES + 2)
"""Stands for the faces of a die whose size has yet to be rolled."""

_ANOTHER_WORD = re.compile(rf"['’ ]{tokens.LETTER}")
_EXAMPLES = {
    "p": "4d6pl1 or 4d6p<2",
    "r": "2d6ro1 or 2d6rr1",
    "mi": "3d6mi2",
    "ma": "3d6ma5",
    "cs": "5d10cs>=8",
    "t": "5d10t8",
    "f": "5d10t8f1",
}


def pool_size(pool: Dice | Set) -> int:
    """Return how many dice or members remain after keeping or dropping by rank.

    Dice that other operators add or drop are not counted.
    """
    left = pool.count if isinstance(pool, Dice) else len(pool.members)
    for operator in pool.operators:
        if isinstance(operator, RankFilter):
            left = len(range(left)[operator.kept_slice(left)])
    return left


class OperatorParser(Generic[Pool]):
    """Parses the operators of the pool whose text begins at `start`, adding to `roll_notes`."""

    def __init__(
        self, scanner: tokens.Scanner, pool: Pool, start: int, roll_notes: list[str]
    ) -> None:
        self._scanner = scanner
        self._pool: Pool = pool
        self._faces = pool.faces if isinstance(pool, Dice) else None
        self._start = start
        self._notes = roll_notes
        self._success: Condition | None = None
        self._failure: Condition | None = None

    def parse(self) -> Pool:
        """Return the pool with all the operators that follow it."""
        while found := self._scanner.take(tokens.OPERATOR):
            if self._is_prose(found):
                self._scanner.position = found.start()
                break
            if found[1] in ("cs", "t", "f"):
                self._success_or_failure(found)
            elif found[1][0] == "s":
                self._sort(descending=found[1] == "sd")
            else:
                self._add(found[1], self._operator(found))
        return self._with_success_count()

    def _is_prose(self, found: re.Match[str]) -> bool:
        """Check whether the match is a lone letter that begins a phrase: `1d20 k thanks`."""
        lone_letter = found[0][0] == " " and len(found[1]) == 1 and found[1] != "!"
        return lone_letter and bool(self._scanner.peek(_ANOTHER_WORD))

    def _sort(self, *, descending: bool) -> None:
        if isinstance(self._pool, Set):
            raise self._error("sorts dice and not a set. Write it like 4d6s.")
        self._pool = replace(self._pool, order="sd" if descending else "sa")

    def _add(self, word: str, operator: Operator) -> None:
        earlier: tuple[Operator, ...] = self._pool.operators
        if earlier and type(earlier[-1]) is type(operator) and not isinstance(operator, Clamp):
            self._notes.append(notes.IN_ORDER)
        if note := notes.for_operator(word, operator, self._possible_values()):
            self._notes.append(note)
        if (
            isinstance(operator, RankFilter)
            and not earlier
            and operator.count > pool_size(self._pool)
        ):
            self._notes.append("keeps them all" if operator.keep else "drops them all")
        self._pool = replace(self._pool, operators=(*earlier, operator))

    def _possible_values(self) -> range | None:
        """Return the values that a die can have here, or None if they may not be its faces."""
        for operator in self._pool.operators:
            if isinstance(operator, Clamp) or (
                isinstance(operator, Explode) and (operator.compound or operator.penetrates)
            ):
                return None
        return self._faces

    def _operator(self, found: re.Match[str]) -> Operator:
        word = found[1]
        if word[0] in "kdp":
            return self._keep_or_drop(found)
        if self._faces is None:
            raise self._error("works on dice and not on a set. Write it like (1d6!, 1d8!)kh1.")
        if self._faces == ANY_FACES and word in ("!", "!!", "e", "rr"):
            raise self._error("could go on for ever on a die whose size is rolled. Try 1d6!.")
        if word[0] == "r":
            return self._reroll(found, self._faces)
        if word[0] == "m":
            if (amount := self._amount()) is None:
                raise self._missing_number_error(word)
            return Clamp(word.startswith("mi"), amount)
        return self._explode(found, self._faces)

    def _keep_or_drop(self, found: re.Match[str]) -> Operator:
        word, keep = found[1], found[1][0] == "k"
        selector = self._scanner.peek(tokens.CONDITION)
        if word == "p" or (len(word) == 1 and selector and selector[1]):
            return ValueFilter(keep, self._condition(word))
        amount = self._amount()
        if word == "d" and amount is None and pool_size(self._pool) <= 1:
            raise self._error("would drop its only die. To add another, write it like 1d20+d4.")
        if word == "d" and amount is not None and amount != 1:
            self._refuse_die_or_drop(found, amount)
        highest = word == "k" or word[-1] == "h"
        return RankFilter(keep, highest, 1 if amount is None else amount)

    def _refuse_die_or_drop(self, found: re.Match[str], amount: int) -> None:
        if found[0][0] == " " or amount >= pool_size(self._pool):
            fragment = quote(self._scanner.text_since(found.start()))
            message = f"{fragment} could be another die (+d{amount}) or a drop (dl{amount})."
            pool = self._scanner.typed[self._start : found.start()]
            spellings = [f"{pool}+d{amount}", f"{pool}dl{amount}"]
            if found[0][0] != " " and not self._pool.operators:
                spellings.append(f"({pool.strip()})d{amount}")  # As many dice as the pool rolls.
            raise self._scanner.ambiguity("d", message, self._start, *spellings)

    def _reroll(self, found: re.Match[str], faces: range) -> Operator:
        word, condition = found[1], self._condition(found[1])
        if word == "r":
            raise self._ambiguous_reroll_error(found, condition)
        if word == "ra":
            return RerollAndAdd(condition)
        if word == "rr" and condition.matching_faces(faces) == faces:
            raise self._error("would reroll every face for ever. Leave one out, like 1d6rr<3.")
        return Reroll(word == "ro", condition)

    def _ambiguous_reroll_error(self, found: re.Match[str], condition: Condition) -> DiceError:
        which = self._scanner.text_since(found.end())
        spellings = [f"ro{which}", f"rr{which}"]
        if which.isdecimal() and condition.number > 1:
            spellings.append(f"ro<={which}")  # Dice Maiden's reading.
        elif condition.symbol in ("<", ">"):
            spellings.append(f"rr{condition.symbol}={condition.number}")  # Roll20's.
        message = (
            f"{quote(self._scanner.text_since(found.start()))} means different things in different "
            "dice tools. Use ro to reroll once, or rr to reroll until it no longer matches."
        )
        return self._scanner.ambiguity("r", message, found.start(1), *spellings)

    def _explode(self, found: re.Match[str], faces: range) -> Operator:
        penetrates = found[1] != "e" and bool(self._scanner.take(tokens.PENETRATING))
        if found[1] == "!" and not penetrates:
            self._refuse_not_equal(found)
        on_condition = self._scanner.peek(tokens.CONDITION)
        condition = self._condition(found[1]) if on_condition else notes.highest_face(faces)
        if condition.matching_faces(faces) == faces:
            raise self._error("would explode on every face for ever. Try one like 1d6!>=5.")
        if condition.symbol[0] == ">" and condition.number > faces[-1]:
            raise self._unreachable_explosion_error(found)
        if any(isinstance(operator, Explode) for operator in self._pool.operators):
            raise self._error("explodes twice. Give one condition for it all, like 1d6!>=5.")
        return Explode(found[1] == "!!", condition, penetrates)

    def _unreachable_explosion_error(self, found: re.Match[str]) -> DiceError:
        """Build the error for `1d6! >= 8`: no face explodes, so 8 is likely a target total."""
        scanner = self._scanner
        message = (
            f"{quote(scanner.text_since(self._start))} would explode on a face that the die "
            "doesn't have. To compare the total, write it like 1d6! vs 8."
        )
        pool, target = (
            scanner.typed[self._start : found.end()].strip(),
            scanner.text_since(found.end()),
        )
        return scanner.ambiguity("target", message, self._start, f"({pool}){target}")

    def _refuse_not_equal(self, found: re.Match[str]) -> None:
        scanner = self._scanner
        if scanner.folded.startswith("=", scanner.position):
            pool = scanner.typed[self._start : found.start()].strip()
            scanner.position += 1
            message = f"“!=” after {quote(pool)} could explode, like 1d6e5, or mean “is not”."
            raise scanner.ambiguity("!=", message, self._start, f"{pool}e", f"({pool})!=")

    def _success_or_failure(self, found: re.Match[str]) -> None:
        word = found[1]
        if self._failure if word == "f" else self._success:
            raise self._error("counts twice. Give one condition of each kind, like 5d10t8f1.")
        condition = self._condition(word, ">=" if word == "t" else "=")
        if word != "f":
            self._success = condition
            return
        if condition.number > 1 and self._scanner.text_since(found.end()).isdecimal():
            number = condition.number
            message = f"“f{number}” could subtract {number} or less, or only {number}s."
            raise self._scanner.ambiguity(
                "f", message, found.start(1), f"f<={number}", f"f={number}"
            )
        self._failure = condition

    def _with_success_count(self) -> Pool:
        if self._success is None:
            if self._failure:
                raise self._error("has failures but no successes. Count both, like 5d10t8f1.")
            return self._pool
        success_count = SuccessCount(self._success, self._failure)
        self._notes.append(notes.for_success_count(success_count, self._possible_values()))
        return replace(self._pool, success_count=success_count)

    def _condition(self, word: str, default_symbol: str = "=") -> Condition:
        found = self._scanner.take(tokens.CONDITION)
        if not found:
            raise self._missing_number_error(word)
        return Condition(
            tokens.canonical_symbol(found[1] or default_symbol), self._bounded(found[2])
        )

    def _amount(self) -> int | None:
        found = self._scanner.take(tokens.AMOUNT)
        return self._bounded(found[1]) if found else None

    def _bounded(self, digits: str) -> int:
        if int(digits) > limits.MAGNITUDE:
            raise limits.too_large(digits)
        return int(digits)

    def _missing_number_error(self, word: str) -> DiceError:
        example = _EXAMPLES.get(word, f"2d6{word}1")
        return self._error(f"needs a number after “{word}”, like {example}. Put # before words.")

    def _error(self, problem: str) -> DiceError:
        return DiceError(f"{quote(self._scanner.text_since(self._start))} {problem}")
