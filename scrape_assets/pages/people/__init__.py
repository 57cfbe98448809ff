"""The people that a page names."""
