"""Training neural models. Everything here but the settings needs the `train` extra."""
