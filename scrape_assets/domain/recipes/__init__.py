"""Recipes: how to harvest a directory, a shop or a paged API, and how to read what they send."""
