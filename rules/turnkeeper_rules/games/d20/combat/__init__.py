"""The rules of a fight."""
