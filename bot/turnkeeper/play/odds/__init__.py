"""Use cases for `/odds`."""
