"""Scripts that rebuild the shipped weights, with their labels."""
