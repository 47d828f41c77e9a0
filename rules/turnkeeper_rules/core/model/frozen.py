"""A faster `dataclasses.replace`, because a simulated fight makes hundreds of copies.

It runs no `__init__`, so it is only for plain dataclasses, without slots or `__post_init__`.
"""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # mypy checks the fields named in a call to this one.
else:

    def replace(original, /, **changes):
        copy = object.__new__(type(original))
        object.__setattr__(copy, "__dict__", original.__dict__ | changes)
        return copy
