"""What a use case returns."""

from collections.abc import Iterable
from dataclasses import dataclass

from turnkeeper.events.campaign import Announced, Called
from turnkeeper.events.proposals import ProposalClosed, ProposalWaits
from turnkeeper.events.rolls import Rolled
from turnkeeper.events.speech import Said
from turnkeeper.store.queries.steps import Kind, Step
from turnkeeper_rules.core.model.events import Event
from turnkeeper_rules.core.random_tables.events import RandomTableRolled

TABLE_TALK = (Said, Rolled, RandomTableRolled, Announced, Called, ProposalWaits, ProposalClosed)
"""Undo passes over a step that has only these, and changed nothing. Any other event is a deed."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How to log the step that a use case made. Most return None, which means these defaults."""

    kind: Kind = "play"
    rewound: tuple[Step, ...] = ()
    """The steps that it undid or redid."""
    undoable: bool = True
    privileged: bool = False
    """It took more than a player's rights. The pipeline sets this for every step of a GM's."""
    holds_autoplay: bool = False
    """It took back a turn that the bot played, which must not simply be played again."""
    restarts_wait: bool = False
    """Start a new deadline and ping whoever is up, even though the turn has not passed."""

    def is_undoable(self, events: Iterable[Event], *, changed: bool) -> bool:
        """Check whether undo stops at the step. A miss changes nothing, and is still a deed."""
        by_a_person = self.kind in ("play", "undo")
        is_deed = by_a_person and not all(isinstance(event, TABLE_TALK) for event in events)
        return self.undoable and (changed or is_deed)


AUTOMATIC = Outcome(kind="automatic")
"""The bot did this, and no person."""
