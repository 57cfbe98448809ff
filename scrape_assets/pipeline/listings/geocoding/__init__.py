"""From the name of a place to an area."""
