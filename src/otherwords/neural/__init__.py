"""Neural translation. Only the networks and their search need torch."""
