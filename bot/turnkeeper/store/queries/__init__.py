"""The SQL statements of play, by subject."""
