"""Models that run on this computer, in a process of their own."""
