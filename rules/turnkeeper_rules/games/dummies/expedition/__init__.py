"""Expeditions: exploring, travel, places, wandering checks and captives."""
