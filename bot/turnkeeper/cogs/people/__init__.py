"""Commands for speaking in character, and for the party."""
