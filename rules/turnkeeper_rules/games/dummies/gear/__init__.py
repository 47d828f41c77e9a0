"""Items, load, armor and Wear."""
