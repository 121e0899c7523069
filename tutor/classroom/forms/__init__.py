"""The forms of the teacher's pages, and of joining a class."""
