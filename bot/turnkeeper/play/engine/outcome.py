"""What a use case returns."""

from dataclasses import dataclass

from turnkeeper.store.queries.steps import Kind, Step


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


AUTOMATIC = Outcome(kind="automatic")
"""The bot did this, and no person."""
