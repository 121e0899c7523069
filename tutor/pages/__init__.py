"""What every page shares: typeset text, forms, live updates and response headers."""
