"""Backs up the whole site as one file, and restores one. `docs/operating.md` is the manual."""
