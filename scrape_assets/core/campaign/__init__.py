"""The campaign file: its sections, and how it is read and saved."""
