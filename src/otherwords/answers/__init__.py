"""Answer sets: every translation that a learner could rightly type."""
