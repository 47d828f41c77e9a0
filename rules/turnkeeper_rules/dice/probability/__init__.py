"""Probability: the chance of each total of a roll.

`chances` is the entry point. `exact` walks the tree, using `die_odds` for a single die,
`pool_state` for what to remember about a pool, and `costs` to stop before the work gets too slow.
"""
