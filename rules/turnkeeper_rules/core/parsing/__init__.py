"""Reading what people type: names, stats and lengths of time."""
