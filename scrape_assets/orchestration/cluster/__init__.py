"""Shards as Dagster steps on Celery workers or Kubernetes jobs. Needs the `cluster` extra."""
