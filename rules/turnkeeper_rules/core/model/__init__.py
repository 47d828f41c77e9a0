"""The state that rules work on: creatures, the fight, the table that holds them, and events."""
