"""The events of a map. Each holds how much of it the party saw at the time."""

from typing import Literal

from turnkeeper_rules.core.model.events import CreatureRef, Event, Gist, Offer, Viewer, Went, event
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.stock import Stairs
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, md

Seen = Literal["all", "end", "part", "none"]
"""How much of a move the party saw. With `part`, it did not see where the move ended."""


class MapEvent(Event):
    """A change that is best shown with the map's picture."""


@event("map_edited")
class MapEdited(MapEvent):
    """What the GM did to the map. Players are told only `MapChanged`."""

    text: str

    @property
    def hidden(self) -> bool:
        return True

    def describe(self, viewer: Viewer) -> Markup:
        return md("🗺️ {}", self.text)


@event("map_changed")
class MapChanged(MapEvent):
    how: Literal["new", "drawn", "cleared"]

    def describe(self, viewer: Viewer) -> Markup | None:
        words = {"new": "There is a new map.", "drawn": "The map changes."}
        return None if viewer.gm else md("🗺️ {}", words.get(self.how, "The map is put away."))


@event("placed")
class Placed(MapEvent):
    who: CreatureRef
    at: Square | None
    """None if it was taken off the map."""
    seen: Seen = "all"

    @property
    def hidden(self) -> bool:
        return self.who.hidden or self.seen == "none"

    def describe(self, viewer: Viewer) -> Markup:
        if self.at is None:
            return md("📍 **{}** is off the map.", self.who)
        if self.seen == "part" and not viewer.gm:
            return md("📍 **{}** is out of sight.", self.who)
        return md("📍 **{}** is at {}.", self.who, self.at)


@event("walked")
class Walked(MapEvent):
    """A move or, if something interrupted that, one part of it."""

    who: CreatureRef
    path: tuple[Square, ...]
    feet: int
    actions: int | None
    seen: Seen = "all"
    stopped: bool = False
    """It got no further than this, though it meant to."""
    dashes: bool = False
    pushed: bool = False
    verb: Literal["pushed", "pulled"] = "pushed"

    @property
    def hidden(self) -> bool:
        return self.who.hidden or self.seen == "none"

    def describe(self, viewer: Viewer) -> Markup:
        start, end = self.path[0], self.path[-1]
        if self.seen != "all" and not viewer.gm:
            where = f"to {end}" if self.seen == "end" else "out of sight"
            return md("👣 **{}** moves {}.", self.who, where)
        if self.pushed:
            how = (
                f"is {self.verb} {self.feet} ft, to {end}"
                if self.feet
                else f"has no room to be {self.verb}"
            )
            return md("👣 **{}** {}.", self.who, how)
        shows_cost = self.actions and viewer.sees_stats(self.who)
        cost = f" ({counted(self.actions or 0, 'action')})" if shows_cost else ""
        cost += ", with a dash" if self.dashes else ""
        if self.stopped and not self.feet:
            return md("👣 **{}** is stopped at {}{}.", self.who, end, cost)
        if self.stopped:
            return md("👣 **{}** is stopped at {}, after {} ft{}.", self.who, end, self.feet, cost)
        return md("👣 **{}** moves {} ft, from {} to {}{}.", self.who, self.feet, start, end, cost)

    def gist(self, viewer: Viewer) -> Gist:
        if self.pushed or (self.stopped and not self.feet):
            return self.describe(viewer)
        is_seen = viewer.gm or self.seen in ("all", "end")
        return Went(self.who, f"to {self.path[-1]}" if is_seen else "out of sight")


@event("door_used")
class DoorUsed(MapEvent):
    door: str
    opened: bool
    who: CreatureRef | None = None
    seen: Seen = "all"
    """With `part`, the party saw the door and not who used it."""

    @property
    def hidden(self) -> bool:
        return self.seen == "none"

    def describe(self, viewer: Viewer) -> Markup:
        verb = "opens" if self.opened else "closes"
        if self.who and (viewer.gm or self.seen == "all"):
            return md("🚪 **{}** {} the door at {}.", self.who, verb, self.door)
        return md("🚪 The door at {} {}.", self.door, verb)


@event("door_locked")
class DoorLocked(Event):
    door: str
    who: CreatureRef
    again: bool = False
    """It has held against picking or force."""

    def describe(self, viewer: Viewer) -> Markup:
        if self.again:
            return md("🔒 The door at {} holds against **{}**.", self.door, self.who)
        return md("🔒 **{}** tries the door at {}. It is locked.", self.who, self.door)

    def offers(self) -> tuple[Offer, ...]:
        return tuple(Offer(task.title(), "lock", (self.door, task)) for task in ("pick", "force"))


@event("left_waiting")
class LeftWaiting(Event):
    """A fight has ended, and these monsters are still hidden."""

    monsters: tuple[CreatureRef, ...]

    def describe(self, viewer: Viewer) -> Markup:
        names = listing([monster.name for monster in self.monsters])
        return md("🗺️ Still hidden on the map, for the next fight here: {}.", names)


@event("monsters_met")
class MonstersMet(Event):
    """The party has come upon monsters while there is no fight."""

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# The GM decides whether it comes to a fight.")

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("Start fight", "open_fight"),)


@event("distance_measured")
class DistanceMeasured(Event):
    """A player typed a distance, and the map has another."""

    target: CreatureRef
    feet: int
    typed: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# The map has {} at {} ft, not {}.", self.target, self.feet, self.typed)


@event("set_off")
class SetOff(Event):
    """Some creatures leave for a saved map, or for none. The bot, which has the maps, does it."""

    who: tuple[str, ...]
    to: Stairs | None
    by_stairs_at: Square | None = None

    def describe(self, viewer: Viewer) -> None:
        return None


@event("entered_map")
class Entered(MapEvent):
    names: tuple[str, ...]
    at: Square

    def describe(self, viewer: Viewer) -> Markup:
        verb = "arrives" if len(self.names) == 1 else "arrive"
        return md("🗺️ {} {} at {}.", listing(self.names), verb, str(self.at))
