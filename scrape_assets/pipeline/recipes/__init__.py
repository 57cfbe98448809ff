"""Recipes: harvesting a directory, a shop or a paged API."""
