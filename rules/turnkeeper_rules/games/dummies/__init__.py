"""Dungeons & Dummies: side turns, load, Wear and time."""
