"""What a student may read. Only `sheet` decides how much of a solution that is."""
