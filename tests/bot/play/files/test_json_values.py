"""Uploaded JSON gives what the standard parser gives, or a refusal that names the fault."""

import gzip
import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnkeeper.play.files import json_files, json_values
from turnkeeper_rules.refusal import Refused

SCALARS = st.none() | st.booleans() | st.integers() | st.text()
SCALARS |= st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


@given(VALUES, st.lists(VALUES, max_size=3), st.booleans(), st.integers(1, 40))
def test_values_and_steps_wherever_a_part_ends(value, log, escaped, size):
    data = json.dumps({"log": log, "inner": {"log": [value]}}, ensure_ascii=escaped).encode()
    steps = []
    with patch.object(json_values, "_SMALLEST_READ", size):
        parsed, _ = json_files.parse(data, steps.append)
    assert (parsed, steps) == ({"log": [], "inner": {"log": [value]}}, log)


def test_numbers_keep_their_size_and_whole_ones_are_integers():
    parsed, _ = json_files.parse(b"[18446744073709551615, 3.0, 1e2, 0.1, 1e400]")
    assert repr(parsed) == "[18446744073709551615, 3, 100, 0.1, inf]"


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_too_long_to_hold_whose_only_accent_comes_late(saved_as, monkeypatch):
    monkeypatch.setattr(json_files, "_LONGEST_HELD", 1000)
    names = ["x" * 2**20, "Hyène"]
    data = gzip.compress(json.dumps(names, ensure_ascii=False).encode(saved_as), 1)
    assert json_files.parse(data) == (names, None)


FAULTS = {
    "At the end: the JSON is broken or cut short": '{"a": [1, "b',
    'At “{"a": 1 "b": 2}”: the JSON is broken': '{"a": 1 "b": 2}',
    '竜竜" 1]”: the JSON is broken': f'["{"竜" * 40}" 1]',
    "At “[NaN]”": "[NaN]",
    "trailing garbage": "{} {}",
    "At “a”: the field is given twice": '[{"a": 1, "a": 2}]',
    "nested too deep": '{"a":' * 100_000,
    "more than 4,300 digits": f"[{' ' * 14_000}{'9' * 4301}]",
    "exponent is too large": f"[1e{'9' * 30}]",
    "half of a character": r'["\udc00"]',
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_refusal_names_the_fault(words):
    with pytest.raises(Refused) as refused:
        json_files.parse(FAULTS[words].encode())
    assert words in str(refused.value)
