"""OpenStreetMap: extract files, saved Overpass replies and live Overpass."""
