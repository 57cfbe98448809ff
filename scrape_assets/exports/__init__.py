"""File writers, one a format."""
