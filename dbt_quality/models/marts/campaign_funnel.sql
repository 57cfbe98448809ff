with listings as (
    select campaign, count(*) as listings, count(distinct site) as sites
    from {{ source('pipeline', 'raw_listings') }}
    group by campaign
),

pages as (
    select
        campaign,
        count(*) as sites_tried,
        count(*) filter (where status = 'ok') as sites_reached,
        count(*) filter (where status = 'blocked') as sites_blocked
    from {{ source('pipeline', 'contact_pages') }}
    where role = 'home'
    group by campaign
),

emails as (
    select campaign, count(distinct email) as emails_found
    from {{ source('pipeline', 'extracted_emails') }}
    group by campaign
),

validated as (
    select campaign, count(*) as listings_validated, count(email) as listings_with_email
    from {{ source('pipeline', 'validated_leads') }}
    group by campaign
),

leads as (
    select
        campaign,
        count(*) as leads,
        count(email) as leads_with_email,
        count(distinct email) as unique_emails,
        sum(len(listing_ids))::bigint as listings_in_leads
    from {{ source('pipeline', 'deduplicated_leads') }}
    group by campaign
)

select
    campaign,
    coalesce(listings, 0) as listings,
    coalesce(sites, 0) as sites,
    coalesce(sites_tried, 0) as sites_tried,
    coalesce(sites_reached, 0) as sites_reached,
    coalesce(sites_blocked, 0) as sites_blocked,
    coalesce(emails_found, 0) as emails_found,
    coalesce(listings_validated, 0) as listings_validated,
    coalesce(listings_with_email, 0) as listings_with_email,
    coalesce(listings_in_leads, 0) as listings_in_leads,
    coalesce(leads.leads, 0) as leads,
    coalesce(leads_with_email, 0) as leads_with_email,
    coalesce(unique_emails, 0) as unique_emails,
    1 - leads.leads / leads.listings_in_leads as duplicate_rate,
    stages_agree
from {{ ref('stg_campaigns') }}
left join listings using (campaign)
left join pages using (campaign)
left join emails using (campaign)
left join validated using (campaign)
left join leads using (campaign)
