"""`/map` and `/move`."""
