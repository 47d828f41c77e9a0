"""The combat rules that every game shares: turns, joining and leaving, actions, conditions."""
