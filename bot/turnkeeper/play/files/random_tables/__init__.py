"""The random tables in a file. `uploads.read` is the way in."""
