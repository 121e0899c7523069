"""What a student does. Callers pass what a selector gave them, so access has been checked."""
