"""One package for each game. `catalog` finds them, by the `RULESET` in their `ruleset` module."""
