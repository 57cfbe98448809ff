"""The crawl and extraction on other machines. Needs the `cluster` extra.

The coordinator sends shards out in rounds (`rounds`, `remote`), and workers work them (`shard`).
"""
