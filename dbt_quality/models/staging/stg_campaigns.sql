-- One row per lead campaign. Its stages agree when each was built from the present
-- build of every input; they do not while it is mid-run or after a run that stopped early.
with latest_builds as (
    select
        campaign,
        asset,
        arg_max(run_id, built_at) as run_id,
        arg_max(inputs, built_at) as inputs,
        max(built_at) as built_at
    from {{ source('pipeline', 'partition_builds') }}
    group by campaign, asset
),

outdated as (
    select distinct builds.campaign
    from latest_builds as builds
    inner join latest_builds as upstream on builds.campaign = upstream.campaign
    where builds.asset <> 'lead_exports'
        and json_extract_string(builds.inputs, upstream.asset) <> upstream.run_id
)

select
    campaign,
    max(built_at) filter (where asset = 'deduplicated_leads') as leads_built_at,
    leads_built_at is not null and campaign not in (select campaign from outdated) as stages_agree
from latest_builds
group by campaign
having bool_or(asset = 'raw_listings')
