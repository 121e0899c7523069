"""Compare: one notebook's questions under several set-ups, side by side."""
