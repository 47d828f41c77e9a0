"""What every use case runs on: its context, name lookup, and the transaction around it."""
