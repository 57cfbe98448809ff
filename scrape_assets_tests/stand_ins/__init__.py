"""Loopback servers that behave as the listing services are documented to."""
