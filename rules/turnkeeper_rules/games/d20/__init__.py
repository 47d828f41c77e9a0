"""d20 games: the fights of fifth edition and of old-school games."""
