"""Connecting to SQLite or PostgreSQL, transactions, and their failures."""
