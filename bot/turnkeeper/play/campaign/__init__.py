"""Use cases for a campaign, its people, characters and monsters."""
