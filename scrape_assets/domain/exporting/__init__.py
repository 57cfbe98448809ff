"""What an export holds: its request, its leads and its columns."""
