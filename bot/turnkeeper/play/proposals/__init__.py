"""Proposals: what the players do without the GM, once they agree."""
