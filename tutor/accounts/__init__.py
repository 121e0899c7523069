"""Who may use the site: teachers, and the administrators among them."""
