"""The die of real play, which draws on the operating system's secure source.

A system call for each die costs more than the rest of a roll, so random words are read in batches.
No word is used twice: a deque's `pop` is atomic, and a forked child starts with none.
"""

import os
import sys
from collections import deque

_SPAN = 2**64
_BATCH_BYTES = 4096

_words = deque[int]()
if sys.platform != "win32":  # Windows cannot fork.
    os.register_at_fork(after_in_child=_words.clear)


def secure_die(sides: int) -> int:
    """Return a face from 1 to `sides`, each as likely as any other."""
    if not 0 < sides <= _SPAN:
        raise ValueError(f"A die cannot have {sides} sides.")
    while True:
        try:
            word = _words.pop()
        except IndexError:
            _words.extend(memoryview(os.urandom(_BATCH_BYTES)).cast("Q"))
            continue
        # The last few words do not go round all the faces, and would favour the low ones.
        if word < _SPAN - _SPAN % sides:
            return word % sides + 1
