"""Classes, assignments, attempts, hints and the student's tutor."""
