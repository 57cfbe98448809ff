-- One row per lead campaign. Its stages agree when each was built from the present
-- build of every input; they do not while it is mid-run or after a run of only some of them.
with outdated as (
    select campaign
    from {{ source('pipeline', 'outdated_assets') }}
    where asset <> 'lead_exports'
)

select
    campaign,
    max(built_at) filter (where asset = 'deduplicated_leads') as leads_built_at,
    leads_built_at is not null and campaign not in (select campaign from outdated) as stages_agree
from {{ source('pipeline', 'partition_builds') }}
group by campaign
having bool_or(asset = 'raw_listings')
