"""What the student's side needs besides its views, actions and selectors."""
