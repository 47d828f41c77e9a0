"""Stocking a dungeon, and what follows when the party comes upon its stock."""
