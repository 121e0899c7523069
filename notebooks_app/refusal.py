class Refusal(Exception):
    """An action will not be done. The message tells the person why, and what to do."""
