"""Use cases for the map."""
