"""Bringing questions in from a teacher's own files."""
