"""Measures a model, or recorded programs, on a file of questions with known answers."""
