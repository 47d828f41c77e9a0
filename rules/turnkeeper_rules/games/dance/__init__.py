"""The Slow Dungeon Dance."""
