"""Reads listings from CSV, XLSX, JSON, Parquet and map files."""
