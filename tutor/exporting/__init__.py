"""Taking a notebook out, sharing it and copying it."""
