"""Types for command options that suggest values while someone types."""
