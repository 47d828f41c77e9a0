"""Use cases of a fight."""
