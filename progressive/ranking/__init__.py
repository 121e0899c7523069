"""Choosing among several programs for one question. `docs/methods.md` defines each ranker."""
