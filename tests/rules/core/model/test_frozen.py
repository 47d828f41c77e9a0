import dataclasses

import pytest

from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Item


def test_a_copy_is_what_dataclasses_would_make():
    rope = Item(name="rope")
    copy, expected = replace(rope, count=2), dataclasses.replace(rope, count=2)
    assert (copy, hash(copy), rope.count) == (expected, hash(expected), 1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        copy.count = 3
