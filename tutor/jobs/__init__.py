"""Background work, kept in the database so that a crash loses none."""
