"""The demo's openings that belong to one game."""

from . import dummies as expedition

__all__ = ["expedition"]
