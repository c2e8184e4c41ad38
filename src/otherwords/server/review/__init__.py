"""The page on which an author accepts and rejects answers."""
