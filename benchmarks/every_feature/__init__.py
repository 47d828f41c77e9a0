"""The campaigns and the uses of `benchmarks.features`."""
