"""Streamed JSON gives what the standard parser gives, wherever the buffer happens to end."""

import io
import json
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from turnkeeper.play.files import json_stream
from turnkeeper.play.files.json_stream import BrokenJson, JsonStream

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)
DOCUMENTS = st.dictionaries(st.text(), st.lists(VALUES, max_size=3) | VALUES, max_size=3)


def streamed(text, chunk):
    with patch.object(json_stream, "_CHUNK", chunk):
        stream = JsonStream(io.StringIO(text), json.JSONDecoder())
        try:
            found = {
                key: list(stream.items()) if stream.peek() == "[" else stream.value()
                for key in stream.keys()  # noqa: SIM118
            }
            stream.expect("")
        except BrokenJson as error:
            return str(error)
    return found


def whole(text):
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        return f"line {error.lineno}, column {error.colno}"


@given(DOCUMENTS, st.sampled_from([None, 2]), st.integers(1, 40), st.integers(1))
def test_values_and_the_places_of_faults(document, indent, chunk, place):
    text = json.dumps(document, indent=indent)
    at = 1 + place % len(text)
    for each in (text, text[:at], f"{text[:at]}?{text[at:]}"):
        assert streamed(each, chunk) == whole(each)
