"""The real bot in a browser, on simcord's stand-in for Discord, with a fight ready to play."""

from .fight import set_up
from .new_server import add_bot
from .serving import serve

__all__ = ["add_bot", "serve", "set_up"]
