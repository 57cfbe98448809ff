"""The REST API behind the dashboard."""
