"""The export stage: choosing leads, laying out their columns, and writing each format."""
