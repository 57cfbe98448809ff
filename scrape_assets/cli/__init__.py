"""The `scrape-assets` command: parse, call the service, render."""
