"""A fine-tuned model's rewording of the grammar's text, and its training. See docs/response-models.md."""
