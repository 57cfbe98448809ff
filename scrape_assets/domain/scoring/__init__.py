"""The 0 to 100 lead score."""
