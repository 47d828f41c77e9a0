"""Spells, features and monsters by name: their entries, and the actions that those come to."""
