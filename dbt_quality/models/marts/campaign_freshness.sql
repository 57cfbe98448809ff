with pages as (
    select
        campaign,
        min(fetched_at) as oldest_page_at,
        max(fetched_at) as newest_page_at
    from {{ source('pipeline', 'contact_pages') }}
    where status = 'ok'
    group by campaign
),

imports as (
    select campaign, max(last_seen) as listings_seen_at
    from {{ source('pipeline', 'raw_listings') }}
    group by campaign
),

missed as (
    select campaign, count(*) as listings_missed
    from {{ source('pipeline', 'raw_listings') }}
    inner join imports using (campaign)
    where last_seen < listings_seen_at
    group by campaign
)

select
    campaign,
    leads_built_at,
    listings_seen_at,
    coalesce(listings_missed, 0) as listings_missed,
    oldest_page_at,
    newest_page_at,
    date_diff('day', oldest_page_at, leads_built_at) as oldest_page_days
from {{ ref('stg_campaigns') }}
left join imports using (campaign)
left join missed using (campaign)
left join pages using (campaign)
