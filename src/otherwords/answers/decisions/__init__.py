"""What an author has decided about answers, kept apart from the sets so that no rebuild loses it."""
