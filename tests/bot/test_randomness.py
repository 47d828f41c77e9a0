import os
import subprocess
import sys
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest

from turnkeeper import randomness
from turnkeeper.randomness import secure_die

WHOLE_WORD = 2**64

FORK = f"""
import os, runpy, sys
die = runpy.run_path(sys.argv[1])["secure_die"]
die(6)
if os.fork():
    os.wait()
print(die({WHOLE_WORD}))
"""


@pytest.fixture
def supply(monkeypatch):
    """Have the operating system give these words, one in each batch."""

    def supply(*words):
        batches = (array("Q", [word]).tobytes() for word in words)
        monkeypatch.setattr(os, "urandom", lambda size: next(batches))
        randomness._words.clear()

    return supply


def test_consecutive_words_go_round_the_faces(supply):
    supply(*range(12))
    assert [secure_die(6) for _ in range(12)] == [1, 2, 3, 4, 5, 6] * 2


def test_words_that_would_favour_low_faces_are_passed_over(supply):
    supply(*range(WHOLE_WORD - 1, WHOLE_WORD - 6, -1))  # 2^64 is 4 more than a multiple of 6.
    assert secure_die(6) == 6


@pytest.mark.parametrize("sides", [0, -6, WHOLE_WORD + 1])
def test_an_impossible_die_is_refused(sides):
    with pytest.raises(ValueError, match=f"cannot have {sides} sides"):
        secure_die(sides)


def test_threads_never_share_a_word():
    with ThreadPoolExecutor(4) as threads:
        batches = threads.map(lambda _: [secure_die(WHOLE_WORD) for _ in range(20_000)], range(4))
    assert len(set().union(*batches)) == 80_000


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_a_forked_child_does_not_repeat_its_parent():
    output = subprocess.check_output([sys.executable, "-c", FORK, randomness.__file__])
    child, parent = output.split()
    assert child != parent
