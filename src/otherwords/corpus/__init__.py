"""Cleaning, ranking and selecting training data."""
