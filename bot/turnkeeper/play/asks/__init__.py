"""Asks: checks that the GM calls for, which stay open until everyone has rolled."""
