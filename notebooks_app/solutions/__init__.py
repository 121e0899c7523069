"""Reading worked solutions, and hearing of their changes. `actions.solutions` writes them."""
