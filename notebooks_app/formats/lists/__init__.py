"""Numbered lists of questions: pasted, in a text file, or taken from a document."""
