"""Scores for answer sets, translations and alignments."""
