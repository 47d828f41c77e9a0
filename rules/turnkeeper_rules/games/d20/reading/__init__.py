"""Turning what people type, paste and import into stats.

`stat_list.py` is where a text comes in, and `cells.py` a file. Both fill in a `Draft`.
"""
