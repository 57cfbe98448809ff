"""Listings from whatever file a user has."""
