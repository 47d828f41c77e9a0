"""Functions that build a `Reply` or part of one. None of them changes anything."""
