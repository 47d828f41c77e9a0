"""Items: reading lists of them, stacking them, and what creatures do with them."""
