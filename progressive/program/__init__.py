"""A model's program: taking it from a reply, splitting it into steps, making it exact."""
