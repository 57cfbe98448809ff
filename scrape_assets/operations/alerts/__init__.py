"""Alerts: what raises one, where it is stored, and how it is sent."""
