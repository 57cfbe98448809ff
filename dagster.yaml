# Read by a plain `dagster dev` in this folder. `scrape-assets ui` generates its own.
telemetry:
  enabled: false
nux:
  enabled: false
