"""The commands that only Dungeons & Dummies has."""

from .actions import Drag, DummiesActions, Item
from .expedition import Expedition, Party
from .rest import Rest
from .time import Time
from .town import Town

COGS = (DummiesActions, Drag, Item, Expedition, Party, Time, Rest, Town)
