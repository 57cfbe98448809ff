# For a Dagster UI that shows the shards' runs.
telemetry:
  enabled: false
nux:
  enabled: false
storage:
  postgres:
    postgres_url:
      env: DAGSTER_SHARDS_POSTGRES_URL
