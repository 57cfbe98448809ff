"""Checks and scores one table of one partition."""
