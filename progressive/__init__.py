"""The ProgTutor engine."""
