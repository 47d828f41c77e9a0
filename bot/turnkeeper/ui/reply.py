"""What the bot has to say, as plain data. `payload` fits it to Discord."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from discord import ButtonStyle

from turnkeeper.play.engine.pipeline import Report
from turnkeeper_rules.core.map.squares import Mask
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.markup import Markup

BLUE, RED, GREEN, GREY = 0x5865F2, 0xD9534F, 0x3BA55D, 0x99AAB5


@dataclass(frozen=True)
class Button:
    """Pressing it calls the `control` called `action` with these arguments, which hold no colon."""

    label: str
    action: str
    arguments: Sequence[object] = ()
    style: ButtonStyle = ButtonStyle.secondary


@dataclass(frozen=True)
class Menu:
    label: str
    action: str
    """In a form, the key of what was chosen."""
    choices: Mapping[str, str]
    """Labels by value. Discord shows the first 25."""
    arguments: Sequence[object] = ()
    several: bool = False
    """Any number of the choices can be picked at once."""
    most: int | None = None
    """A limit to that number."""
    required: bool = True
    """In a form, something must be picked."""


@dataclass(frozen=True)
class MapView:
    """A map's picture that is yet to be drawn."""

    table: AnyTable
    viewer: Viewer
    _: KW_ONLY
    whole: bool = False
    """Show all that the viewer knows, and not only where the action is."""
    mover: str | None = None
    """The id of a creature whose possible moves to shade."""
    area: Mask | None = None
    """The squares of an area that is being aimed, to shade."""


@dataclass(frozen=True)
class Card:
    """An embed."""

    title: str
    body: str
    _: KW_ONLY
    colour: int = GREY
    footer: str = ""
    thumbnail: str | None = None
    image: str | None = None
    """The name of one of the reply's files."""
    map: MapView | None = None
    """It is drawn and added once the message has been sent."""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    description: str | None = None


@dataclass(frozen=True)
class Reply:
    """One message. Any text in it that is not `Markup` is escaped on the way out."""

    text: str = ""
    _: KW_ONLY
    cards: Sequence[Card] = ()
    rows: Sequence[Sequence[Button | Menu]] = ()
    files: Sequence[File] = ()
    private: bool = False
    ping_line: Markup | None = None
    """A last line that mentions `pings`, who are the only people that the reply can notify."""
    pings: Sequence[int] = ()
    replaces: bool = False
    """Take the place of the message whose button was pressed."""
    report: Report | None = None
    """The steps that this reports. If it cannot be sent, the scheduler posts them later."""
    afterwards: Callable[[], Awaitable[None]] | None = None
    """Work that the reply need not wait for."""
    revisions: "AsyncIterator[Reply] | None" = None
    """Better answers, each of which takes this one's place as it comes."""


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    value: str = ""
    _: KW_ONLY
    longest: int = 4000
    paragraphs: bool = False
    required: bool = True
    hint: str | None = None


@dataclass(frozen=True)
class Form:
    """Submitting it calls the `control` called `action`, even after a restart."""

    title: str
    action: str
    fields: Sequence[Field | Menu]
    arguments: Sequence[object] = ()


Response = Reply | Form


def mention(user_id: int) -> Markup:
    """Mention a user. Keep it out of cards, where some clients show the bare id."""
    return Markup(f"<@{user_id:d}>")


def channel_link(channel_id: int) -> Markup:
    return Markup(f"<#{channel_id:d}>")


def timestamp(at: int, style: str = "R") -> Markup:
    """A time that each reader sees in their own zone."""
    return Markup(f"<t:{at:d}:{style}>")
