"""What every action has around its rule: who acts, narration before it, and ending the turn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Concatenate, ParamSpec

from turnkeeper.events.speech import Narrated
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.rolls import inline_rolls
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.actions import HeldBack
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

P = ParamSpec("P")


@dataclass(frozen=True)
class ActionOptions:
    """The command options that every action takes."""

    as_: str | None = None
    say: str | None = None
    done: bool = False


class Action:
    """One action that each of a group takes in turn. The group is usually one creature.

    Loop over `actors`, run the rule inside `attempt`, and then call `finish`. A mob passes
    over one who cannot act, and is refused only if nobody can. Other groups are all or nothing,
    unless the action is `lenient`.
    """

    def __init__(
        self,
        context: PlayContext,
        group: Sequence[AnyCreature],
        options: ActionOptions,
        *,
        lenient: bool = False,
    ) -> None:
        begin_action(context, group, options.say)
        self._table, self._group, self._ends_turn = context.table, group, options.done
        self._is_mob = lenient or options.as_ is None or bool(lookup.mob(context, options.as_))
        self._acted: list[AnyCreature] = []
        self._refusals: list[Refused] = []

    def actors(self, target: AnyCreature | None = None) -> Iterator[AnyCreature]:
        """Yield each of the group, until the target drops or one of them opens a question."""
        table = self._table
        was_asking = table.rules.question(table)
        for creature in self._group:
            dropped = target is not None and table.rules.is_down(table.current(target))
            if self._acted and (dropped or table.rules.question(table) not in (None, was_asking)):
                return
            yield table.current(creature)

    @contextmanager
    def attempt(self, actor: AnyCreature) -> Iterator[None]:
        """If the block is refused, take back what it did and record why."""
        try:
            with self._table.attempt():
                yield
        except Refused as refusal:
            self._refusals.append(refusal)
            self._table.record(HeldBack.of(self._table, actor, refusal))
        else:
            self._acted.append(actor)

    def finish(self) -> None:
        """Refuse if nobody acted, and otherwise end their turns if `done` was given."""
        table = self._table
        if not self._acted or (self._refusals and not self._is_mob):
            raise self._refusals[0]
        for creature in self._acted:
            if self._ends_turn and turns.is_up(table, creature):
                turns.end_turn(table, creature)


def perform(
    context: PlayContext,
    options: ActionOptions,
    rule: Callable[Concatenate[AnyTable, AnyCreature, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> None:
    """Run a rule, with these further arguments, for each creature that the caller is acting as."""
    action = Action(context, groups.actors(context, options.as_), options)
    for actor in action.actors():
        with action.attempt(actor):
            rule(context.table, actor, *args, **kwargs)
    action.finish()


def begin_action(context: PlayContext, group: Sequence[AnyCreature], say: str | None) -> None:
    if any(map(context.table.has_joined, group)):
        take_part(context)
    narrate(context, say, group[0])


def narrate(context: PlayContext, say: str | None, actor: AnyCreature | None = None) -> None:
    """Record any narration. The rolls in it can name the actor's stats."""
    text, *rest = inline_rolls.rolled(context, say or "", actor)
    assert isinstance(text, str)
    if text or rest:
        stats_hidden = bool(rest and actor and context.table.ref(actor).stats_hidden)
        context.record(Narrated(text, tuple(rest), stats_hidden))


def take_part(context: PlayContext) -> None:
    """Refuse a player while the GM has paused the fight, and otherwise note that they are here."""
    if context.require_encounter().paused == "gm" and not context.is_gm:
        raise Refused("The fight is paused. The GM carries on with /encounter resume.")
    deadlines.note_presence(context)
