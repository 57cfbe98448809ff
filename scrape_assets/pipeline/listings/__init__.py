"""The import stage: listings from files, searches and directories."""
