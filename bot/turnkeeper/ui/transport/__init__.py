"""Receiving an interaction from Discord, and sending the reply within Discord's limits."""
