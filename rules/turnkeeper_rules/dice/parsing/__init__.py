"""Parsing: from typed text to a tree, or to an error that lists the possible readings.

Each module calls the next: `reading` (the entry point), `roll_lists` (repeats, comments and
semicolons), `parser` (one expression), `dice_terms` and `operators`. The others are their helpers.
"""
