"""Dagster assets, checks, resources and schedules. Nothing else imports Dagster."""
