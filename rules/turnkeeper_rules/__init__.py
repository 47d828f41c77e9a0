"""Dice and the rules of each game, with no I/O, clock or randomness: callers supply the dice.

`turnkeeper_rules.dice` is public. Every other module is internal and may change in any release.
"""
