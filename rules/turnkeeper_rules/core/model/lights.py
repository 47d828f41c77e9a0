"""Lights, and the conditions of those who carry one."""

from typing import NamedTuple


class Light(NamedTuple):
    """How far it reaches, in feet."""

    bright: int = 0
    dim: int = 0
    """This includes the bright part."""


NO_LIGHT = Light()
FLAME = Light(30, 30)
"""Any torch, lantern or candle, unless a game says otherwise."""

BY_ITEM = {
    "torch": "torchlit",
    "candle": "candlelit",
    "lamp": "lamplit",
    "lantern": "lantern-lit",
}
"""The condition that lighting each gives."""
