"""Geocoding: finds the area that a place name means."""
