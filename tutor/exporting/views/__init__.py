"""Pages for taking a notebook out, sharing it and copying it."""
