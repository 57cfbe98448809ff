"""The DuckDB tables: their declarations, the private file that runs write, and its public copy."""
