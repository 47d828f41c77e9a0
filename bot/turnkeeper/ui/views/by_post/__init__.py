"""Views of what play is waiting for, and of what came of an ask."""
