"""The ProgTutor site."""
