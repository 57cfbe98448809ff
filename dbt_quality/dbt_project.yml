name: dbt_quality
config-version: 2
profile: dbt_quality

flags:
  send_anonymous_usage_stats: false

models:
  dbt_quality:
    staging:
      +materialized: ephemeral
    marts:
      # A view would name the private warehouse, and break in the published copy.
      +materialized: table

data_tests:
  # The marts span campaigns, and one campaign's fault must not fail the others' runs.
  +severity: warn
