"""Use cases: the shop."""
