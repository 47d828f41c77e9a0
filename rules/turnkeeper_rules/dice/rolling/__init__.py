"""Rolling: `result.py` is the entry point, and `roller.py` evaluates the tree."""
