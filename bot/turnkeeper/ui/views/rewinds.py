"""One line that says what an undo took back, or what a redo put back."""

from collections.abc import Sequence

from turnkeeper.events.campaign import Rewound
from turnkeeper.store.queries.steps import Step
from turnkeeper_rules.core.combat.turns import Reacted
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.markup import Markup, join, lines, md

_MOST_NAMED = 3
_ASIDES = (">", "-# ")
"""How narration and small print start."""


def describe(step: Step, viewer: Viewer) -> list[Markup]:
    """Describe a step, naming what it was `about` if it is an undo or a redo."""
    described = []
    for event in step.events:
        told = viewer.describe([event])
        described += (
            _summary(event, step.about, viewer) if told and isinstance(event, Rewound) else told
        )
    return described


def _summary(rewound: Rewound, about: Sequence[Step], viewer: Viewer) -> list[Markup]:
    """Return no line if there is nothing to name, as in an imported log."""
    named = [headline for step in about if (headline := _headline(step, viewer))]
    if not named:
        return []
    more = f"and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else None
    what = join(" · ", (*named[:_MOST_NAMED], more))
    return [md("↪️ **Redone**: {}" if rewound.redo else "↩️ **Undone**: {}", what)]


def _headline(step: Step, viewer: Viewer) -> Markup | None:
    described = viewer.describe(event for event in step.events if not isinstance(event, Reacted))
    told = (line for line in lines(described).splitlines() if not line.startswith(_ASIDES))
    return next(map(Markup, told), None)
