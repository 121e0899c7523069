"""Worked solutions: a teacher's wording, with every computed number filled in from a program's trace."""
