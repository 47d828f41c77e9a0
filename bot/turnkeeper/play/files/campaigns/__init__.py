"""Exporting and importing whole campaigns."""
