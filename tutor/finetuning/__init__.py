"""The failure queue, and the training data that comes from it."""
