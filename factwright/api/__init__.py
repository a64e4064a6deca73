"""What `factwright` offers in Python, and what its commands call."""
