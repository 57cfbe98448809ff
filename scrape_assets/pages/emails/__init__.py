"""Finds the email addresses that a page publishes, openly or in disguise."""
