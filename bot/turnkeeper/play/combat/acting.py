"""What every action has around its rule: who acts, narration before it, and ending the turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Concatenate, ParamSpec

from turnkeeper.events.speech import Narrated
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.rolls import inline_rolls
from turnkeeper_rules.core.combat import deeds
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


def perform(
    context: PlayContext,
    options: ActionOptions,
    rule: Callable[Concatenate[AnyTable, AnyCreature, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> None:
    """Run a rule, with these further arguments, for each creature that the caller is acting as."""
    group = groups.actors(context, options.as_)
    perform_as(context, group, options, lambda actor: rule(context.table, actor, *args, **kwargs))


def perform_as(
    context: PlayContext,
    group: Sequence[AnyCreature],
    options: ActionOptions,
    rule: Callable[[AnyCreature], object],
    *,
    target: AnyCreature | None = None,
    lenient: bool = False,
) -> None:
    """Run a rule for each of a group, until any `target` drops. A rule that asks needs a deed."""
    begin(context, group, options, lenient=lenient).act(context.table, rule, target)


def begin(
    context: PlayContext,
    group: Sequence[AnyCreature],
    options: ActionOptions,
    *,
    lenient: bool = False,
) -> deeds.Actors:
    """Record the narration, and return the actors for a deed.

    A mob passes over one who cannot act. Other groups are all or nothing, unless `lenient`.
    """
    begin_action(context, group, options.say)
    lenient = lenient or options.as_ is None or bool(lookup.mob(context, options.as_))
    return deeds.Actors(deeds.ids(group), lenient, options.done)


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
