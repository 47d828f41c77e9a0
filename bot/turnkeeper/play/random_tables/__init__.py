"""Use cases: the GM's random tables. Players are told nothing of them but a public roll."""
