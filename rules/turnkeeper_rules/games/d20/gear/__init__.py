"""Items that count in fifth edition: weapons, armor, potions and magic items."""
