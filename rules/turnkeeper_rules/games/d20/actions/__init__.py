"""Named actions: what one does, how that is typed, and how often it can be used."""
