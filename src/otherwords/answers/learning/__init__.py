"""Learning variation rules and a ranker from weighted sets: what `train answers` runs."""
