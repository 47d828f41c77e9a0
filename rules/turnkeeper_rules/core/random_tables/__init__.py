"""Random tables: reading their rows, rolling on them, and finding the monsters in a result."""
