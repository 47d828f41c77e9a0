"""Game time: exploring, resting and maintenance."""
