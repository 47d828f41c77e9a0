"""Moves: what a creature can do by a button, without a command."""
