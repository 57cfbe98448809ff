"""The extraction stage: the contacts on the stored pages."""
