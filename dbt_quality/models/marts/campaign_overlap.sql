-- A lead is known by its email, else its phone, else its site. Counting leads per key first
-- keeps a chain with one shared address from multiplying the join.
with keys as (
    select campaign, coalesce(email, phone, site) as contact, count(*) as leads
    from {{ source('pipeline', 'deduplicated_leads') }}
    group by all
),

totals as (
    select campaign, sum(leads) as leads
    from keys
    group by campaign
),

shared as (
    select ours.campaign, theirs.campaign as other_campaign, sum(ours.leads)::bigint as shared_leads
    from keys as ours
    inner join keys as theirs on ours.contact = theirs.contact and ours.campaign <> theirs.campaign
    group by all
)

select campaign, other_campaign, shared_leads, shared_leads / totals.leads as overlap
from shared
inner join totals using (campaign)
