"""Finding who speaks: a creature, the narrator, or a *voice*, which is a name without a sheet."""

from rapidfuzz.distance import OSA

from turnkeeper.events.speech import Said
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.queries import posts
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import clean, family, fold, matches
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused, Unclear

NO_SHEET = " (no sheet)"
"""After a name, this makes it a voice, however like a creature's name it is."""

_MOST_GUESSES = 4
_SHORTEST_WORD = 3
_LONG_NAME = 6  # From this many letters, two wrong ones may still be a slip.


def find(context: PlayContext, as_: str | None) -> AnyCreature | str | None:
    """Find a creature or, for a GM, a voice.

    A GM who names nobody speaks as the one monster that is up, or else narrates, which is None.
    """
    if not context.is_gm:
        return lookup.actor(context, as_)
    if as_ is None:
        up = [each for each in turns.up(context.table) if not context.player_of(each)]
        return up[0] if len(up) == 1 and not up[0].hidden else None
    if as_.endswith(NO_SHEET):
        return clean(as_.removesuffix(NO_SHEET))
    try:
        return lookup.actor(context, as_)
    except Refused:
        alike = _alike(context, as_)
        if len(matches(as_, alike)) == 1:  # The name is right, but its bearer is not here.
            raise
    if alike:
        guesses = alike[:_MOST_GUESSES]
        question = f"Did you mean {listing(guesses, 'or')}, or is {quote(as_)} someone new?"
        raise Unclear(question, [*guesses, clean(as_) + NO_SHEET], as_)
    return clean(as_)


def spelt(context: PlayContext, voice: str) -> str:
    """Write a voice so that `find` takes it without a question."""
    return voice + NO_SHEET if _alike(context, voice) else voice


async def recent_voices(context: PlayContext) -> list[str]:
    """List the voices that a GM has used here lately, newest first."""
    if not context.is_gm or context.me is None:
        return []
    steps = await posts.latest_by(context.records.connection, context.channel, context.me.id)
    used = (e.voice for step in steps for e in step.events if isinstance(e, Said) and e.voice)
    return [spelt(context, each) for each in dict.fromkeys(used)]


def _alike(context: PlayContext, typed: str) -> list[str]:
    names = [each.name for each in lookup.known(context)]
    return matches(typed, names) or [each for each in names if _may_mean(fold(typed), fold(each))]


def _may_mean(typed: str, name: str) -> bool:
    """Check whether some text is a name or one word of it, give or take a slip or a number."""
    words = (each for each in name.split() if len(each) >= _SHORTEST_WORD)
    return any(
        OSA.distance(family(typed), each) <= (2 if len(each) >= _LONG_NAME else 1)
        for each in (name, family(name), *words)
    )
