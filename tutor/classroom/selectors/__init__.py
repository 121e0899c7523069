"""Reads. Each gives only what its user may see."""
