"""Grading a learner's answer against a set."""
