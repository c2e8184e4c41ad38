"""Training a phrase-based model."""
