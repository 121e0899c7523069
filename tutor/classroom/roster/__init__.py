"""A list of students from a file: `reading` finds the names, and `matching` finds who is already known."""
