"""Use cases: speakers and their posts, names, notes and hirelings."""
