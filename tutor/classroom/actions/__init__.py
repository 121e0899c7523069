"""Writes. Each tells the open pages what it changed."""
