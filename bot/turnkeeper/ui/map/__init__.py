"""Showing the map: its picture, its card and the controls for moving."""
