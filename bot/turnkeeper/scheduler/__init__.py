"""Internal: what the bot does unasked. It runs timers, and posts what nobody has been told."""
