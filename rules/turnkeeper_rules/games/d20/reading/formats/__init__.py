"""Other programs' monsters, each mapped onto one shape of entry.

That shape has a field for each stat, and lists of traits and actions that have a `name` and a
`desc`, as a stat block would print them.
"""

from . import five_e_tools, foundry, improved_initiative, open5e
from .shape import Entry


def in_common_shape(entry: Entry) -> Entry:
    for source in (foundry, improved_initiative, five_e_tools, open5e):
        if source.recognises(entry):
            mapped: Entry = source.mapped(entry)
            return mapped
    return entry
