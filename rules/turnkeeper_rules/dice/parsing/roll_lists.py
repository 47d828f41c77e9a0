"""Parse a whole text: one or more rolls, each with its repeats, expression and comment."""

import re
from dataclasses import replace

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.errors import AmbiguousRoll, DiceError, quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.dice.tree import Roll, dice_in

from . import advantage, comments, titles, tokens
from .parser import ExpressionParser
from .variables import Scope

_UNMARKED = re.compile(r"(?:(?! ! )[^;#])*")
_DICE_IN_WORDS = re.compile(rf"\b{DICE}")
_SEMICOLON = re.compile(rf";[; ]*(?:{tokens.COMMAND.pattern})?(?:{tokens.ADVANTAGE.pattern})?")
_COUNTED_WORD = re.compile(rf" ?[0-9]+ (?!versus|{tokens.DIE})({tokens.LETTER}{{3}}\w*)")
_DICE_FIRST = re.compile(rf" ?{DICE}")
_SIGNED_DIE = re.compile(r" ?[-+]d[0-9%]")
_CONTINUATIONS = (tokens.PLUS, tokens.COMPARE, tokens.LABEL)


def parse_rolls(text: str, scope: Scope) -> list[Roll]:
    """Parse every roll in a text, or in the text of a macro."""
    text, mark = titles.unwrap(text)
    scanner = tokens.Scanner(text)
    rolls: list[Roll] = []
    count = 0
    while not rolls or scanner.position < len(scanner.folded):
        start = scanner.position
        for roll in _RollParser(scanner, scope).parse():
            rolls.append(roll)
            count += roll.repeats
        if count > limits.ROLLS:
            raise limits.too_many_rolls(scanner.text_since(start))
        scanner.take(tokens.SEPARATOR)
    if mark == titles.SPOILER:
        rolls[0] = replace(rolls[0], notes=(*rolls[0].notes, "spoiler marks hide nothing here"))
    return rolls


class _RollParser:
    """Parses up to the next semicolon. That is one roll, unless a macro expands to several."""

    def __init__(self, scanner: tokens.Scanner, scope: Scope) -> None:
        self._scanner = scanner
        self._scope = scope
        self._parser = ExpressionParser(scanner, scope, parse_rolls)

    def parse(self) -> list[Roll]:
        if self._scanner.peek(_DICE_FIRST):  # As most rolls do, which saves trying every opening.
            rolls, title = [Roll(self._parser.expression())], ""
        else:
            rolls, title = self._with_opening()
        comment, notes = self._comment(), self._parser.notes
        if title:
            comment = f"{title}: {comment}" if comment else title
        if not comment and not notes:
            return rolls
        return [
            Roll(
                roll.node,
                comment or roll.comment,
                roll.repeats,
                tuple(dict.fromkeys((*roll.notes, *notes))),
            )
            for roll in rolls
        ]

    def _with_opening(self) -> tuple[list[Roll], str]:
        """Parse a roll that may open with a command, a title, a repeat count or a macro."""
        scanner, parser = self._scanner, self._parser
        scanner.take(tokens.COMMAND)
        if scanner.peek(_SIGNED_DIE):
            parser.notes.append("reads the first sign as arithmetic")
        start = scanner.position
        title, roll_start = titles.take(scanner, parser), scanner.position
        rolls = self._repeated() or self._body()
        if title is None:
            return rolls, ""
        titles.refuse_instruction(scanner, title, start, roll_start)
        parser.notes += comments.notes_on(scanner.folded[title], self._scope.names, self._used())
        return rolls, scanner.typed[title].strip()

    def _used(self) -> list[str]:
        """List the names that a comment may mention in passing: `8d6 fireball` in that macro."""
        return [*self._parser.names_used, *self._scope.open_macros]

    def _repeated(self) -> list[Roll] | None:
        """Parse a roll with a repeat count, such as `3x 1d20`, or return None if it has none."""
        found = self._scanner.peek(tokens.REPEAT)
        if not found or (found[2] == "#" and not self._parser.operand_at(found.end())):
            return None
        self._scanner.position = found.end()
        rolls = self._body()
        if found[2] == "x" and not self._x_means_repeat(found, rolls):
            self._scanner.position = found.start()
            return None
        times = self._repeat_count(found)
        if len(rolls) > 1:
            return rolls * times
        return [replace(rolls[0], repeats=rolls[0].repeats * times)]

    def _x_means_repeat(self, found: re.Match[str], rolls: list[Roll]) -> bool:
        """Check whether a leading `2x` repeats: `2x3` multiplies, and `2x3+1d6` is ambiguous."""
        if not any(any(dice_in(roll.node)) for roll in rolls):
            return False
        folded, typed = self._scanner.folded, self._scanner.typed
        if tokens.NUMBER.match(folded, found.end()) and not tokens.DICE.match(folded, found.end()):
            message = f"{quote(found[0])} could repeat the roll (#) or multiply (*)."
            readings = (typed[: found.start(2)] + sign + typed[found.end() :] for sign in "#*")
            raise AmbiguousRoll(message, readings, "x")
        return True

    def _repeat_count(self, found: re.Match[str]) -> int:
        times, fragment = int(found[1]), self._scanner.text_since(found.start())
        if times > limits.ROLLS:
            raise limits.too_many_rolls(fragment)
        if times == 0:
            raise DiceError(
                f"{quote(fragment)} rolls no times. Repeat at least once, like 3x 1d20."
            )
        if found[2] != "#" and times > 1:
            self._parser.notes.append(f"rolls {times} times")
        return times

    def _body(self) -> list[Roll]:
        return self._standalone_macro() or [Roll(self._parser.expression())]

    def _standalone_macro(self) -> list[Roll] | None:
        """Parse a macro that is the whole roll, and so may hold repeats, rolls and comments."""
        scanner = self._scanner
        found = scanner.peek(tokens.NAME)
        if not found or not isinstance(self._scope.names.get(found[1]), str):
            return None
        if self._parser.function_here():
            return None
        name, scanner.position = found[1], found.end()
        advantage_word = scanner.take(tokens.ADVANTAGE)
        if self._expression_continues():
            scanner.position = found.start()
            return None
        self._parser.names_used.append(name)
        expanded = self._parser.expand_macro(name)
        rolls = [replace(roll, comment=roll.comment or name) for roll in expanded]
        return _with_advantage(rolls, advantage_word[1], name) if advantage_word else rolls

    def _expression_continues(self) -> bool:
        versus = self._scanner.peek(tokens.VERSUS)
        compared = versus is not None and self._parser.operand_at(versus.end())
        times = self._scanner.peek(tokens.TIMES)
        multiplied = times is not None and not self._parser.starts_comment(times)
        return compared or multiplied or any(map(self._scanner.peek, _CONTINUATIONS))

    def _comment(self) -> str:
        scanner = self._scanner
        if scanner.peek(tokens.SEPARATOR):
            return ""
        if scanner.take(tokens.COMMENT):
            start = scanner.position
        else:
            start = scanner.position
            self._take_unmarked()
            if not scanner.take(tokens.COMMENT):
                return scanner.text_since(start).lstrip(",.: ")
        scanner.position = self._end_of_comment()
        if dice := _DICE_IN_WORDS.search(scanner.folded, start, scanner.position):
            self._parser.notes.append(f"{dice[0]} is only a comment here")
        return scanner.text_since(start)

    def _take_unmarked(self) -> None:
        """Move past a comment that has no `#`, refusing it if it looks like part of the roll."""
        scanner, parser = self._scanner, self._parser
        if words := scanner.peek(_UNMARKED):
            names = self._scope.names
            parser.notes += comments.check_unmarked(scanner, words.end(), names, self._used())
            scanner.position = words.end()

    def _end_of_comment(self) -> int:
        """Find the end of a marked comment. A semicolon ends it only before a roll or the end."""
        folded = self._scanner.folded
        for found in _SEMICOLON.finditer(folded, self._scanner.position):
            if found.end() == len(folded) or self._roll_starts_at(found.end()):
                return found.start()
        return len(folded)

    def _roll_starts_at(self, position: int) -> bool:
        """Check whether a roll starts at a position. `2 goblins flee` is not a roll."""
        counted = _COUNTED_WORD.match(self._scanner.folded, position)
        return counted[1] in self._scope.names if counted else self._parser.operand_at(position)


def _with_advantage(rolls: list[Roll], word: str, name: str) -> list[Roll]:
    """Apply advantage or disadvantage to those of a macro's rolls that have a d20."""
    if not any(advantage.d20s_in(roll.node) for roll in rolls):
        raise advantage.needs_lone_d20(word, name)
    return [
        replace(roll, node=advantage.apply([word], roll.node, name))
        if advantage.d20s_in(roll.node)
        else roll
        for roll in rolls
    ]
