"""Editing and publishing worked solutions."""
