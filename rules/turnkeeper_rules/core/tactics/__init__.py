"""How the bot plays a turn. A game says what a creature can do, and this package chooses."""
