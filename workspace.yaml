load_from:
  - python_module:
      module_name: scrape_assets.orchestration.definitions
      location_name: scrape_assets
