"""Making the rolls that are written in the middle of narration, as in `I leap [[1d20+2]]`."""

import re
from collections.abc import Iterator

from turnkeeper.events.rolls import tally
from turnkeeper.events.speech import InlineRoll, Parts
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules import dice
from turnkeeper_rules.core.combat.actions import narration
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.dice.parsing.variables import Names
from turnkeeper_rules.refusal import Refused, Unclear

MOST_BRACKETS = 10
MOST_ROLLS = 30
_INLINE = re.compile(r"\[\[(.+?\]?)\]\]")


def has_rolls(typed: str) -> bool:
    return _INLINE.search(narration(typed)) is not None


def rolled(context: PlayContext, typed: str, creature: AnyCreature | None) -> Parts:
    """Split narration into words and rolls, with this creature's stats. Words come first."""
    first, *pieces = _INLINE.split(narration(typed))
    if len(pieces) // 2 > MOST_BRACKETS:
        raise Refused(f"A post can hold {MOST_BRACKETS} rolls. Make the others with /roll.")
    names: Names = {**context.scores_of(creature), **context.macros} if pieces else {}
    parts: list[str | InlineRoll] = [first]
    for text, words in zip(pieces[::2], pieces[1::2], strict=True):
        parts += (*_roll(context, text, names), words)
    if sum(isinstance(each, InlineRoll) for each in parts) > MOST_ROLLS:
        raise Refused(f"With its repeats, a post can hold {MOST_ROLLS} rolls.")
    return first, *filter(None, parts[1:])


def _roll(context: PlayContext, text: str, names: Names) -> Iterator[str | InlineRoll]:
    try:
        results = dice.roll(text, context.table.dice.roll, names=names)
    except dice.DiceError as error:
        readings = (f"[[{each}]]" for each in error.readings)
        raise Unclear(str(error), readings, f"[[{text}]]") from error
    for index, result in enumerate(results):
        yield ", " if index else ""
        yield InlineRoll.of(result)
        if counted := tally(results, index):
            yield f" ({counted})"
