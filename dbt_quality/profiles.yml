dbt_quality:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      path: "{{ var('warehouse', 'warehouse.duckdb') }}"
      threads: 1
      config_options:
        storage_compatibility_version: v1.0.0
        autoinstall_known_extensions: false
