version: 2

models:
  - name: campaign_funnel
    description: One row per campaign, from its listings down to its unique emails.
    columns:
      - {name: listings, description: Rows in raw_listings.}
      - {name: sites, description: Distinct sites among them.}
      - {name: sites_tried, description: Sites with an outcome in contact_pages.}
      - {name: sites_reached, description: Sites whose home page was read.}
      - {name: sites_blocked, description: Sites that refused the crawler.}
      - {name: emails_found, description: "Distinct addresses on those sites, whoever's."}
      - {name: listings_validated, description: Rows in validated_leads.}
      - {name: listings_with_email, description: Those with a valid address of their own.}
      - {name: listings_in_leads, description: Listings that some lead holds.}
      - {name: leads, description: Rows in deduplicated_leads.}
      - {name: leads_with_email, description: Those with an email.}
      - {name: unique_emails, description: Distinct emails among the leads.}
      - {name: duplicate_rate, description: The share of listings that merging removed.}
      - {name: stages_agree, description: False while the leads are older than their inputs.}
  - name: score_history
    description: One row per run and asset, with its drift from the campaign's earlier runs.
    columns:
      - {name: asset, description: The asset.}
      - {name: run_id, description: The Dagster run.}
      - {name: checked_at, description: When.}
      - {name: score, description: "The quality score, 0 to 1."}
      - {name: passed, description: Whether the check passed.}
      - {name: row_count, description: Rows stored.}
      - {name: yield, description: "The score's yield part, where it has one."}
      - {name: baseline_score, description: The median score of the five runs before.}
      - {name: baseline_yield, description: The median yield of the five runs before.}
      - {name: score_drift, description: Score less its baseline.}
      - {name: yield_drift, description: Yield less its baseline.}
  - name: source_yield
    description: One row per campaign, source and category.
    columns:
      - {name: source, description: The listings' source.}
      - {name: category, description: "Their trade, or else the source's own category."}
      - {name: listings, description: Listings.}
      - {name: listings_reached, description: Those whose site was read.}
      - {name: listings_with_email, description: Those with an email.}
      - {name: listings_with_phone, description: Those with a phone.}
      - {name: yield, description: The share with an email.}
  - name: campaign_overlap
    description: One row per ordered pair of campaigns that have leads in common.
    columns:
      - {name: other_campaign, description: The campaign compared with.}
      - {name: shared_leads, description: "Leads whose email, else phone, else site, it also has."}
      - {name: overlap, description: Their share of this campaign's leads.}
  - name: campaign_freshness
    description: One row per campaign, with the age of its data.
    columns:
      - {name: leads_built_at, description: When its leads were last built.}
      - {name: listings_seen_at, description: When its listings were last imported.}
      - {name: listings_missed, description: Listings that the last import did not give.}
      - {name: oldest_page_at, description: When the oldest page in use was read.}
      - {name: newest_page_at, description: When the newest was.}
      - {name: oldest_page_days, description: The oldest page's age when the leads were built.}
