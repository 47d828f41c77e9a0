"""The interface that a game implements, and the values that it takes and returns."""
