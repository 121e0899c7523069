"""The tokens that models use, their daily caps, and the administrators' page of jobs and tokens."""
