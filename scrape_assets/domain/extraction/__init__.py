"""Reads the contacts that one page publishes."""
