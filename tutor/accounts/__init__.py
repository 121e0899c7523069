"""Who may use the site: students, teachers, and the administrators among those."""
