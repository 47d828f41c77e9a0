"""Views of the party, and of posts in character."""
