"""Finds the phone numbers that a page publishes."""
