"""Internal: the events that the bot itself records. Those of the rules are in their package."""
