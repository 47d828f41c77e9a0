"""Internal: use cases. Each checks who may, finds who is meant, and applies the rules."""
