"""The peer benchmarks that run.py finds."""
