"""The battle map: squares, sight, paths, fog, and the rules that use them."""
