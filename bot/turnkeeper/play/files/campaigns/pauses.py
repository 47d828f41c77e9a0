"""Check a paused deed in an export."""

import re
from typing import Any

from turnkeeper.play.files.validation import require, require_bounded
from turnkeeper.store import stored_pauses
from turnkeeper_rules.core.combat import choices
from turnkeeper_rules.core.interface.values import Question
from turnkeeper_rules.core.model.events import GM
from turnkeeper_rules.core.model.table import AnyTable

_ANSWER = re.compile(r"[a-z0-9_]{1,30}")
_MOST_ANSWERS = 5
_LABEL_LENGTH = 40


def check(table: AnyTable, written: dict[str, Any] | None) -> None:
    """Check that a pause can be shown and answered. `table` holds its fight, and is played on.

    It need not reach its question again: the answer then drops the rest of the deed.
    """
    if written is None or (pause := stored_pauses.read(table.rules, written)) is None:
        return
    require_bounded([written["deed"], written["before"].get("creatures")])
    require(bool(pause.moments), "the pause has no question.")
    for moment in pause.moments:
        require(len(moment.answers) == len(moment.questions), "each question needs one answer.")
        for question, given in zip(moment.questions, moment.answers, strict=True):
            _check_question(question, given)
    require(bool(pause.open), "the pause has no question that is open.")
    fighting = {creature.id for creature in table.fighters if table.in_combat(creature)}
    asked = {question.asked.id for question in pause.open.values()}
    require(asked <= fighting, "a question is for someone who is not fighting.")
    table.pause = pause
    choices.settle(table)
    GM.describe(table.events)


def _check_question(question: Question, given: str | None) -> None:
    answers = question.answers
    require_bounded([question.text, question.asked.name])
    require({question.default, given} - {None} <= answers.keys(), "an answer is not on offer.")
    fits = all(_ANSWER.fullmatch(key) and 0 < len(answers[key]) <= _LABEL_LENGTH for key in answers)
    require(fits and len(answers) <= _MOST_ANSWERS, "a question's answers do not fit on buttons.")
