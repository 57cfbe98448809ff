"""Everything kept under the data folder."""
