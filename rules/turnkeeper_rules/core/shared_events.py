"""Every kind of event that the shared rules record. A game lists its own in `Ruleset.events`."""

from turnkeeper_rules.core.combat import (
    actions,
    choices,
    conditions,
    fights,
    naming,
    order,
    retreat,
    saves,
    turns,
)
from turnkeeper_rules.core.dungeon import marching, pacing, searching, stock_events
from turnkeeper_rules.core.effects import recurring
from turnkeeper_rules.core.gear import loot, pile, shares, trade, verbs
from turnkeeper_rules.core.map import aiming
from turnkeeper_rules.core.map import events as map_events
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.events import events_in
from turnkeeper_rules.core.random_tables import events as random_tables

SHARED_EVENTS = events_in(
    actions,
    aiming,
    choices,
    conditions,
    fights,
    loot,
    map_events,
    marching,
    naming,
    order,
    pacing,
    pile,
    random_tables,
    recurring,
    retreat,
    saves,
    searching,
    shares,
    sheets,
    trade,
    stock_events,
    turns,
    verbs,
)
