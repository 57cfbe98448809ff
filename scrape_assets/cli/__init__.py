"""The `scrape-assets` command: parse, call the service, render.

A command imports the service only when it runs, so that `--help` loads neither polars nor DuckDB.
"""
