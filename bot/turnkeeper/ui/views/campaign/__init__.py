"""Views of what a GM prepares for a campaign."""
