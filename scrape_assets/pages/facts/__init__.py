"""What a page tells of its site and its firm."""
