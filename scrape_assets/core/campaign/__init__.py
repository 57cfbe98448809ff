"""The campaign file, one module a section."""
