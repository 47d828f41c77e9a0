"""Rendering: `line` builds a chat line from the parts that `canonical` and `breakdown` write."""
