"""Characters that are made from a class, a level and a species."""
