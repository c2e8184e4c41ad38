"""What a statement means, with its names resolved and its dialect left behind."""
