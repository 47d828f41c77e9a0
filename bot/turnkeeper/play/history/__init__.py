"""Use cases that read the log, or undo its steps."""
