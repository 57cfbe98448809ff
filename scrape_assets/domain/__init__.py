"""Records and pure rules: no files, network, clock or Dagster."""
