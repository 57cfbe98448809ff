"""The stages' answers, row by row, for a user's own sheet or a few sites."""
