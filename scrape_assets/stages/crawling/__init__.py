"""The work of the crawl and extraction stages on one shard.

Worker processes import this package, so it keeps clear of polars, DuckDB and pydantic.
"""
