"""Attacks, checks, harm and healing."""
