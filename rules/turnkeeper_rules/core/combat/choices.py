"""Pausing for an answer, in any game.

A rule asks with `table.choose`. If it was started by `play`, it stops there: what has happened so
far stands, and the table keeps a `Pause`. Python cannot store a stack, so the answer rebuilds it,
by playing the deed again on a scratch table with the same dice and answers. At the open question
that table takes on the live state, and play goes on.

So after `table.choose`, a rule must get its creatures from the table again.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any, ClassVar, Literal, TypeVar, dataclass_transform, get_args

from turnkeeper_rules.core.interface.values import Question
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.pauses import AnyPause, Changes, Moment, Part, Pause, Unanswered
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller, Table
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused


class Deed:
    """A whole command as data, which names creatures by id.

    Deeds are stored, so a released kind must keep its fields. It may gain one that has a default.
    """

    kind: ClassVar[str]

    def play(self, table: AnyTable) -> None:
        raise NotImplementedError


DeedT = TypeVar("DeedT", bound=Deed)


@dataclass_transform(frozen_default=True)
def deed(kind: str) -> Callable[[type[DeedT]], type[DeedT]]:
    """Declare a deed as a frozen dataclass, with the name under which it is stored."""

    def declare(cls: type[DeedT]) -> type[DeedT]:
        cls.kind, cls.__annotations__["kind"] = kind, Literal[kind]
        return dataclass(frozen=True)(cls)

    return declare


def deeds_in(*modules: ModuleType) -> tuple[type[Deed], ...]:
    """Return every deed class that these modules define."""
    names = {module.__name__ for module in modules}
    return tuple(kind for kind in Deed.__subclasses__() if kind.__module__ in names)


@event("answered")
class Answered(Event):
    who: CreatureRef
    label: str
    why: str | None = None
    """Why the default was given, if nobody chose."""

    def describe(self, viewer: Viewer) -> Markup | None:
        if not viewer.sees_stats(self.who):
            return None
        if self.why:
            return md(
                "🤖 **{}** gives the default answer ({}): {}.", self.who, self.why, self.label
            )
        return md("-# {} answers: {}.", self.who, self.label)


@event("cut_short")
class CutShort(Event):
    """A question got its default. Unlike an answer, this is undone apart from the deed."""

    who: CreatureRef
    label: str

    def describe(self, viewer: Viewer) -> Markup | None:
        return Answered(self.who, self.label, "the GM moved on").describe(viewer)


@event("rest_dropped")
class RestDropped(Event):
    reason: str | None = None
    """A refusal, which may tell of things that only the GM knows."""

    def describe(self, viewer: Viewer) -> Markup:
        return md(
            "⚠️ The rest of that action was dropped, as it cannot go on from here. "
            "What was told stands, and `/undo` takes it all back.{}",
            f" {self.reason}" if self.reason and viewer.gm else "",
        )


def play(table: AnyTable, deed: Deed) -> None:
    """Play a deed to its end, or to a question that `table.pause` then holds.

    Inside another deed it is part of that one. While a question is open, it gets the defaults.
    """
    if not table.can_pause or table.is_in_deed or table.pause:
        deed.play(table)
        return
    before, rolled = table.copy(table.dice), len(table.dice.faces)
    table.is_in_deed = True
    try:
        deed.play(table)
    except Unanswered as stop:
        table.pause = pause_of(before, deed, stop.questions, table.dice.faces[rolled:])
    finally:
        table.is_in_deed = False


def pause_of(
    before: AnyTable, deed: Deed, questions: tuple[Question, ...], faces: Sequence[int] = ()
) -> AnyPause:
    """Return the pause of a deed that began on this table, and has reached its first questions."""
    return Pause(
        deed=deed,
        controller=before.controller.value,
        before=_changes(Table(rules=before.rules, dice=before.dice), before),
        faces=tuple(faces),
        moments=(Moment(questions=questions, answers=(None,) * len(questions)),),
    )


def open_questions(table: AnyTable) -> dict[int, Question]:
    """Return the questions that play waits on, by the numbers that `answer` takes."""
    pause = table.pause
    return pause.open if pause else {}


def answer(table: AnyTable, number: int, given: str) -> None:
    """Answer an open question. After the last of those that were asked together, play goes on."""
    question = open_questions(table).get(number)
    if question is None or given not in question.answers:
        raise Refused("That has already been answered, or is no longer a choice.")
    table.record(Answered(question.asked, question.answers[given]))
    _take(table, {number: given}, silent=())


def answer_for(table: AnyTable, silent: Collection[str], why: str) -> None:
    """Give these creatures' default answers, now and wherever this deed asks them again."""
    theirs = {n: asked for n, asked in open_questions(table).items() if asked.asked.id in silent}
    for question in theirs.values():
        table.record(Answered(question.asked, question.answers[question.default], why))
    _take(table, {number: question.default for number, question in theirs.items()}, silent)


def settle(table: AnyTable) -> None:
    """Finish any paused deed, with the default answer to every question that is left."""
    if questions := open_questions(table):
        for question in questions.values():
            table.record(CutShort(question.asked, question.answers[question.default]))
        _take(table, {number: question.default for number, question in questions.items()}, None)


def _take(table: AnyTable, given: Mapping[int, str], silent: Collection[str] | None) -> None:
    """Note answers, and go on if no more are needed. If `silent` is None, everyone is."""
    pause = table.pause
    assert pause is not None, "only an open question is answered"
    *earlier, last = pause.moments
    answers = tuple(given.get(number, known) for number, known in enumerate(last.answers))
    pause = replace(pause, moments=(*earlier, replace(last, answers=answers)))
    table.pause = pause if pause.open else _carry_on(table, pause, silent)


def _carry_on(table: AnyTable, pause: AnyPause, silent: Collection[str] | None) -> AnyPause | None:
    """Play the rest of a deed whose questions have been answered. Return its next pause, if any."""
    replay, following = _Replay(table, pause, silent), None
    try:
        pause.deed.play(replay)
        if not replay.is_live:
            raise _Diverged
    except Unanswered:
        following = replace(pause, faces=tuple(replay.dice.faces), moments=tuple(replay.moments))
    except Exception as fault:
        # Until it is live, a replay runs on what another version or an editor may have written.
        is_refused = isinstance(fault, Refused)
        if replay.is_live and not is_refused and not replay.misses_someone(fault):
            raise
        table.record(RestDropped(str(fault) if is_refused and replay.is_live else None))
        return None
    _apply(_changes(table, replay), table)
    table.events += replay.untold
    return following


class _Diverged(Exception):
    """A replay has not gone the way that the deed first went."""


class _Replay(Table[Any, Any]):
    """A scratch table that goes through a pause's dice and answers, and then joins the live one."""

    def __init__(self, live: AnyTable, pause: AnyPause, silent: Collection[str] | None) -> None:
        dice, controller = DiceSource(self._roll), Controller(pause.controller)
        super().__init__(rules=live.rules, dice=dice, controller=controller, is_real=live.is_real)
        _apply(pause.before, self)
        self._live, self._silent = live, silent
        self._faces, self._ahead = deque(pause.faces), deque(pause.moments)
        self._resumed: AnyTable | None = None
        self.moments: list[Moment[Any, Any]] = []

    @property
    def is_live(self) -> bool:
        return not self._ahead

    @property
    def untold(self) -> list[Event]:
        """The events since it last waited."""
        return self.events[len(self._resumed.events) :] if self._resumed else []

    @property
    def elsewhere(self) -> list[AnyCreature]:
        return self._live.elsewhere

    def misses_someone(self, fault: Exception) -> bool:
        """Check whether a rule failed for want of a creature that went while play waited."""
        gone = [id for moment in self.moments if moment.meanwhile for id in moment.meanwhile.gone]
        return isinstance(fault, KeyError) and fault.args[0] in gone

    def choose(self, *questions: Question) -> list[str]:
        # A question from before there were pauses may be open outside a fight.
        known = [question.asked.id for question in self._ahead[0].questions] if self._ahead else []
        put = tuple(asked for asked in questions if self.can_ask(asked) or asked.asked.id in known)
        answers = iter(() if not put else self._ask(put) if self.is_live else self._recall(put))
        return [(asked in put and next(answers)) or asked.default for asked in questions]

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Roll back no further than to where play waited, since all before that has been told."""
        resumed = self._resumed
        try:
            with super().attempt():
                yield
        except Refused:
            if self._resumed and self._resumed is not resumed:
                _apply(_changes(self, self._resumed), self)
                self.events = list(self._resumed.events)
            raise

    def _roll(self, sides: int) -> int:
        if self.is_live:
            return self._live.dice.roll(sides)
        if not self._faces or not 1 <= self._faces[0] <= sides:
            raise _Diverged
        return self._faces.popleft()

    def _recall(self, questions: tuple[Question, ...]) -> tuple[str | None, ...]:
        moment, is_last = self._ahead[0], len(self._ahead) == 1
        if _gist(questions) != _gist(moment.questions) or (is_last and self._faces):
            raise _Diverged
        if is_last:
            moment = replace(moment, meanwhile=_changes(self, self._live))
        if moment.meanwhile:
            _apply(moment.meanwhile, self)
            self._resumed = self.copy(self.dice)
            self._resumed.events = list(self.events)
        self._ahead.popleft()
        self.moments.append(moment)
        return moment.answers

    def _ask(self, questions: tuple[Question, ...]) -> tuple[str | None, ...]:
        silent = self._silent
        answers = tuple(
            question.default if silent is None or question.asked.id in silent else None
            for question in questions
        )
        self.moments.append(Moment(questions=questions, answers=answers))
        if None in answers:
            raise Unanswered(questions)
        return answers


def _gist(questions: Sequence[Question]) -> list[tuple[str, set[str]]]:
    """Return what makes questions the same. A new version may word them differently."""
    return [(question.asked.id, set(question.answers)) for question in questions]


def _changes(old: AnyTable, new: AnyTable) -> Changes[Any, Any]:
    were, are = dict(old.creatures.items()), dict(new.creatures.items())
    replaced = tuple(part for part in get_args(Part) if getattr(old, part) != getattr(new, part))
    return Changes(
        creatures=tuple(creature for id, creature in are.items() if were.get(id) != creature),
        gone=tuple(id for id in were if id not in are),
        replaced=replaced,
        **{part: getattr(new, part) for part in replaced},
    )


def _apply(changes: Changes[Any, Any], table: AnyTable) -> None:
    for creature in changes.creatures:
        table.put(creature)
    for part in changes.replaced:
        setattr(table, part, getattr(changes, part))
    for id in changes.gone:
        table.creatures.pop(id, None)
