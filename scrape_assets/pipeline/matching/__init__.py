"""Rules that find the listings which describe one business location."""
