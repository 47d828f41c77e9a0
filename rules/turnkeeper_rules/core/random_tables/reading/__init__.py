"""Reading a random table as people write it.

`text`, `lines` and `cells` find the rows, and give a `Draft`. `drafts.finish` checks it.
"""
