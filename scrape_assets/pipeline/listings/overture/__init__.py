"""Overture Maps places: local files, and extracts of the published releases."""
