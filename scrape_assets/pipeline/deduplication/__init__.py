"""The deduplication stage: one lead for each business location."""
