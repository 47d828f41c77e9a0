"""The tracker's rows. Each is put into words only if it is shown, since a fight can be long."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves.move import scratch
from turnkeeper.ui import bars
from turnkeeper.ui.map import marks
from turnkeeper.ui.transport.fitting import length
from turnkeeper_rules.core.combat import order, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.combat.fights import unless_implied
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import AnyCreature, InitiativeSlot
from turnkeeper_rules.core.wording import counted, shorten
from turnkeeper_rules.markup import Markup, join, lines, md

from . import conditions, crowds

_NOTES_LENGTH = 300

_Row = Markup | tuple[AnyCreature, str, int | None]
"""A heading, or else a creature with what it is called and its initiative."""


class Rows:
    """A row for each creature that a viewer knows of, or one for a crowd that is all alike."""

    def __init__(self, context: PlayContext, viewer: Viewer) -> None:
        self._context, self._viewer = context, viewer
        self._table = table = scratch(context.table)  # A plain table is quicker to read.
        self._fight = fight = context.require_encounter().fight
        self._spots = marks.spots(table, viewer)
        self._rows: list[_Row] = []
        if not fight.round:
            self._add_crowd([*filter(viewer.sees, table.fighters)], None)
        for slot in fight.order:
            self._add_slot(slot)

    def __len__(self) -> int:
        return len(self._rows)

    def every(self) -> list[Markup]:
        return [self._line(*row) if isinstance(row, tuple) else row for row in self._rows]

    def window(self, room: int, most: int) -> list[Markup]:
        """Return all the lines if they fit, or else those from whoever is up, and round again."""
        rows, up = self._rows, self._fight.spent
        first = next((i for i, r in enumerate(rows) if isinstance(r, tuple) and r[0].id in up), 0)
        shown: list[Markup] = []
        for row in chain(rows[first:], rows[:first]):
            line = self._line(*row) if isinstance(row, tuple) else row
            room -= length(line) + 1
            if len(shown) == most or (room < 0 and shown):
                return shown
            shown.append(line)
        return shown[-first:] + shown[:-first]

    def _add_slot(self, slot: InitiativeSlot) -> None:
        creatures, viewer = self._table.creatures, self._viewer
        if slot.members == (slot.key,):
            if viewer.sees(lone := creatures[slot.key]):
                self._rows.append((lone, lone.name, slot.rank[0]))
            return
        seen = [c for id in slot.members if viewer.sees(c := creatures[id])]
        # The title must not depend on who is hidden.
        title = order.title(self._table, replace(slot, members=tuple(each.id for each in seen)))
        if title:
            self._rows.append(md("**__{}__** `{}`", title[0].upper() + title[1:], slot.rank[0]))
        self._add_crowd(seen, None if title else slot.rank[0])

    def _add_crowd(self, creatures: Sequence[AnyCreature], rank: int | None) -> None:
        self._rows += [(each, name, rank) for each, name in crowds.fold(creatures, self._line)]

    def _line(self, creature: AnyCreature, called: str, rank: int | None = None) -> Markup:
        table, fight = self._table, self._fight
        up, out = creature.id in fight.spent, turns.is_out(table, creature)
        if up:
            marker = "▶️"
        elif out:
            marker = "💀" if creature.has(DEAD) else "💤"
        else:
            marker = "☑️" if creature.id in fight.done else "▫️"
        style = "**{}**" if up else "~~{}~~" if out else "{}"
        full, health = bars.health(table, creature, self._viewer)
        if not full:
            health = unless_implied(health, [condition.name for condition in creature.conditions])
        head = _head(marker, rank, style, called, full, health)
        spot, notes = self._spots.get(creature.id), self._notes(creature)
        if not (up or spot or notes):
            return head
        # What one who is out of sight has spent would tell how far it has moved.
        actions = self._actions(creature) if up and (spot is None or spot.at) else None
        noted = shorten(" · ".join(notes), _NOTES_LENGTH)
        below = join(" · ", (spot and spot.text, actions and md("**{}**", actions), noted))
        return lines((head, below and md("\u2003\u2002└ {}", below)))

    def _notes(self, creature: AnyCreature) -> list[str]:
        context, table = self._context, self._table
        readied = turns.readied(table, creature)
        notes = [f"ready: {readied.trigger}"] if readied else []
        notes += conditions.in_brief(creature)
        notes += table.rules.notes(table, creature, self._viewer)
        if creature.hidden:
            notes.append("hidden")
        if table.fight and creature.id in table.fight.retreating:
            notes.append("retreating")
        player = creature.player and context.player_of(creature)
        if player and player.is_away(context.caller.now):
            notes.append("away")
        shows_orders = creature.orders and (self._viewer.gm or not creature.is_monster)
        if shows_orders and deadlines.seconds_allowed(context) is not None:
            notes.append("has orders")
        return notes

    def _actions(self, creature: AnyCreature) -> str | None:
        """Return what is left of a turn, such as `2 actions`, if the game keeps track."""
        table = self._table
        if turns.counts_actions(table, creature):
            return counted(turns.actions_left(table, creature), "action")
        is_open = self._viewer.sees_stats(table.ref(creature))
        parts = table.rules.turn_left(table, creature) if is_open else None
        return None if parts is None else ", ".join(parts) or "nothing left"


@lru_cache(maxsize=1024)  # Most rows are as they were on the last tracker.
def _head(marker: str, rank: int | None, style: str, name: str, full: int, health: str) -> Markup:
    initiative = None if rank is None else md("`{}`", f"{rank:>2}")
    head = join(" ", (marker, initiative, bars.drawn(full), md(style, name)))
    return join(" · ", (head, health))
