version: 2

sources:
  - name: pipeline
    schema: main
    tables:
      - name: raw_listings
        config: {meta: {dagster: {asset_key: [raw_listings]}}}
      - name: contact_pages
        config: {meta: {dagster: {asset_key: [contact_pages]}}}
      - name: extracted_emails
        config: {meta: {dagster: {asset_key: [extracted_emails]}}}
      - name: validated_leads
        config: {meta: {dagster: {asset_key: [validated_leads]}}}
      - name: deduplicated_leads
        config: {meta: {dagster: {asset_key: [deduplicated_leads]}}}
      # Written with every asset, last of all with lead_exports.
      - name: quality_scores
        config: {meta: {dagster: {asset_key: [lead_exports]}}}
      - name: partition_builds
        config: {meta: {dagster: {asset_key: [lead_exports]}}}
      - name: outdated_assets
        config: {meta: {dagster: {asset_key: [lead_exports]}}}
