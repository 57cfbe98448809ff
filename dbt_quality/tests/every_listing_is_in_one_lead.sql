-- Merging neither drops a listing, nor repeats one, nor invents one.
{{ config(meta={'dagster': {'ref': {'name': 'campaign_funnel'}}}) }}

with mentions as (
    select campaign, listing_id, 1 as validated, 0 as merged
    from {{ source('pipeline', 'validated_leads') }}
    union all
    select campaign, unnest(listing_ids), 0, 1
    from {{ source('pipeline', 'deduplicated_leads') }}
)

select campaign, listing_id
from mentions
inner join {{ ref('campaign_funnel') }} using (campaign)
where stages_agree
group by campaign, listing_id
having sum(validated) <> 1 or sum(merged) <> 1
