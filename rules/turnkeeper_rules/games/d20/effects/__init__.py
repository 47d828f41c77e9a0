"""Effects: modifiers and the facts that they depend on, what ends them, zones and reactions."""
