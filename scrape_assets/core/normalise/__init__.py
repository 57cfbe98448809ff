"""Normalises every source's values to one format."""
