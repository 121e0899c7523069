"""The scores page, and comparisons of set-ups. `progressive.evaluation` gives their figures."""
