"""Exact odds of one attack, and simulated fights. Both run the real rules."""
