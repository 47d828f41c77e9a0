"""Events: what happened, as data. Each is put into words for a viewer when it is shown."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import ClassVar, Protocol, TypeVar, dataclass_transform

from turnkeeper_rules.markup import Markup


@dataclass(frozen=True)
class CreatureRef:
    """An event's reference to a creature, with what players were allowed to know at the time."""

    id: str
    name: str
    stats_hidden: bool = field(
        default=False, metadata={"alias": "veiled"}
    )  # Stored documents call this field `veiled`.
    """Players may not see its numbers."""
    hidden: bool = False
    """Players may not know that it is there."""

    def __str__(self) -> str:
        return self.name


class _Hideable(Protocol):
    @property
    def hidden(self) -> bool: ...


HideableT = TypeVar("HideableT", bound=_Hideable)


@dataclass(frozen=True)
class Viewer:
    """Whoever is being shown something. Everything that is shown is filtered through this."""

    gm: bool
    member: str | None = None
    """The id of the campaign member who is looking, who may see their own secret rolls."""

    def sees(self, subject: _Hideable) -> bool:
        """Check whether this viewer may know of a creature or an event."""
        return self.gm or not subject.hidden

    def seen_among(self, subjects: Iterable[HideableT]) -> list[HideableT]:
        return [subject for subject in subjects if self.gm or not subject.hidden]

    def sees_stats(self, who: CreatureRef) -> bool:
        """Check whether this viewer may see a creature's stats."""
        return self.gm or not who.stats_hidden

    def is_told_of_any(self, events: Iterable["Event"]) -> bool:
        """Check whether `describe` would return anything, without wording all of it."""
        return any(self.sees(each) and each.describe(self) for each in events)

    def describe(self, events: Iterable["Event"]) -> list[Markup]:
        """Return a line for each event that this viewer may know of."""
        return [line for each in events if self.sees(each) and (line := each.describe(self))]


GM = Viewer(gm=True)
PLAYERS = Viewer(gm=False)


@dataclass(frozen=True)
class Offer:
    """A button to show with an event. `action` names the control that handles it."""

    label: str
    action: str
    arguments: tuple[str, ...] = ()
    secret: bool = False
    """Only the GM is shown it."""


@dataclass(frozen=True)
class Went:
    """The gist of a move."""

    who: CreatureRef
    where: str


@dataclass(frozen=True)
class Tried:
    """The gist of an attack or another action. The verb takes an “s”, and the outcome is a noun."""

    who: CreatureRef
    verb: str
    target: CreatureRef | None = None
    means: str | None = None
    outcome: str = ""


@dataclass(frozen=True)
class Suffered:
    """The gist of harm: how much of each unit, such as `damage`."""

    who: CreatureRef
    amounts: Mapping[str, int]


Gist = Went | Tried | Suffered | Markup | None


class Event:
    """Something that happened.

    Events are stored permanently, so a released kind must keep its fields. It may gain a field that
    has a default.
    """

    kind: ClassVar[str]

    def describe(self, viewer: Viewer) -> Markup | None:
        """Return the event's text, or None if this viewer is shown nothing."""
        raise NotImplementedError

    def gist(self, viewer: Viewer) -> Gist:
        """Return what a short account keeps of the event. It says no more than `describe`."""
        return self.describe(viewer)

    @property
    def is_for_gm(self) -> bool:
        """It tells of something that the bot could not apply, and leaves to the GM."""
        return False

    def offers(self) -> tuple[Offer, ...]:
        return ()

    @property
    def calls_for(self) -> str | None:
        """The name of a random table that the bot is to roll next, for the GM alone."""
        return None

    @property
    def goes_over(self) -> bool:
        """It says that someone did more than a turn allows. No button leads to that."""
        return False

    @property
    def creatures(self) -> Iterator[CreatureRef]:
        """Every creature that the event names."""
        for value in vars(self).values():
            for each in value if isinstance(value, tuple) else (value,):
                if isinstance(each, CreatureRef):
                    yield each

    @property
    def hidden(self) -> bool:
        return any(who.hidden for who in self.creatures)


EventT = TypeVar("EventT", bound=Event)


@dataclass_transform(frozen_default=True)
def event(kind: str) -> Callable[[type[EventT]], type[EventT]]:
    """Declare an event as a frozen dataclass, with the name under which it is stored."""

    def declare(cls: type[EventT]) -> type[EventT]:
        cls.kind = kind
        return dataclass(frozen=True)(cls)

    return declare


def events_in(*modules: ModuleType) -> tuple[type[Event], ...]:
    """Return every event class that these modules define."""
    return tuple(
        each
        for module in modules
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Event) and each.__module__ == module.__name__
        if hasattr(each, "kind")
    )
