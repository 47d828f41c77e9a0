"""What every game shares. No module here knows of any particular game."""
