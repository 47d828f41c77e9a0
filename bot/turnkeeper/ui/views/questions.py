"""The questions that a fight waits on. One to a creature with hidden stats is for the GM alone."""

from discord import ButtonStyle

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.reply import Button, Reply, timestamp
from turnkeeper.ui.transport.fitting import clip
from turnkeeper_rules.core.combat import choices
from turnkeeper_rules.core.interface.values import Question
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.markup import Markup, lines, md
from turnkeeper_rules.refusal import Refused

_MOST_SHOWN = 4
"""Each takes a row of buttons, and a message has five."""
_NAME_LENGTH = 30


def text(context: PlayContext, viewer: Viewer) -> Markup:
    every, known = choices.open_questions(context.table), _known(context, viewer)
    more = len(known) - _MOST_SHOWN
    return lines(
        (
            _text(context, known),
            md("❓ {} more to answer: press **Answer…** for yours.", more) if more > 0 else None,
            md("❓ The GM is deciding.") if len(known) < len(every) else None,
        )
    )


def rows(context: PlayContext, viewer: Viewer) -> list[list[Button]]:
    """Return a row for each question that is shown."""
    return _rows(context, _known(context, viewer))


def others(context: PlayContext, viewer: Viewer) -> list[Button]:
    """Return the button that leads to the questions that are not shown, if there are any."""
    shown = min(_MOST_SHOWN, len(_known(context, viewer)))
    if shown == len(choices.open_questions(context.table)):
        return []
    return [Button("Answer…", "questions", style=ButtonStyle.success)]


def of_caller(context: PlayContext) -> Reply:
    """Show in private the questions that the caller may answer, starting with their own."""
    asked = {
        number: context.table.creatures[question.asked.id]
        for number, question in choices.open_questions(context.table).items()
    }
    known = _known(context, context.viewer)
    numbers = [number for number in known if context.controls(asked[number])]
    if not numbers:
        raise Refused("No question is waiting for you. /encounter show has the fight.")
    numbers.sort(key=lambda number: context.player_of(asked[number]) is not None)
    mine = {number: known[number] for number in numbers}
    return Reply(_text(context, mine), rows=_rows(context, mine), private=True)


def _known(context: PlayContext, viewer: Viewer) -> dict[int, Question]:
    questions = choices.open_questions(context.table).items()
    return {number: asked for number, asked in questions if viewer.sees_stats(asked.asked)}


def _shown(questions: dict[int, Question]) -> list[tuple[int, Question, str]]:
    """Return the first few, each with a mark that tells it from others to the same creature."""
    first = list(questions.items())[:_MOST_SHOWN]
    repeats = len({question.asked.id for _, question in first}) < len(first)
    return [
        (number, question, f"{place}. " if repeats else "")
        for place, (number, question) in enumerate(first, 1)
    ]


def _text(context: PlayContext, questions: dict[int, Question]) -> Markup:
    due = context.timer and context.timer.deadline_at
    said = []
    for _, question, mark in _shown(questions):
        said.append(md("❓ {}{}", mark, question.text))
        if due:
            default = question.answers[question.default]
            said.append(md("-# With no answer {}, it is **{}**.", timestamp(due), default))
    return lines(said)


def _rows(context: PlayContext, questions: dict[int, Question]) -> list[list[Button]]:
    token = context.timer.token if context.timer else ""
    rows = []
    for number, question, mark in _shown(questions):
        who = question.asked
        whose = f"{mark}{clip(who.name, _NAME_LENGTH)}: " if len(questions) > 1 else ""
        which = [number] if number else []
        rows.append(
            [
                Button(whose + label, "answer", (token, who.id, key, *which), ButtonStyle.primary)
                for key, label in question.answers.items()
            ]
        )
    return rows
