"""The rows that models are trained on and predict."""
