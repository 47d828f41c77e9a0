"""What an imported map is called."""

from contextlib import suppress

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.refusal import Refused


def map_name(*candidates: str) -> str:
    """Return the first of these that has anything to show, cut to the length of a name."""
    for each in candidates:
        with suppress(Refused):
            return clean(shorten(each, limits.NAME_LENGTH))
    return "The map"
