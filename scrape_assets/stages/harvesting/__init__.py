"""Running one recipe against one site."""
