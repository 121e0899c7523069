"""What people write and keep: notebooks, questions and notes."""
