"""Use cases for `/roll` and `/macro`."""
