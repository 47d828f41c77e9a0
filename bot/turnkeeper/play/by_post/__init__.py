"""Use cases that keep a slow game moving: deadlines, standing orders and absences."""
