"""Rules that judge an email address and choose a lead's contacts."""
