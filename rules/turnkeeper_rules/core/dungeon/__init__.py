"""A dungeon that runs itself: its stock, and exploring it."""
