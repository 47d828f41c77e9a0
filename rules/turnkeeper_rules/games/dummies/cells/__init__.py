"""Reading the cells of a bestiary, whose numbers and arms may be another game's."""
