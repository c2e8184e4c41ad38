"""Writing accepted answers in the forms that learning platforms import."""
