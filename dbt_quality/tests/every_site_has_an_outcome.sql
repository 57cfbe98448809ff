-- A listed site is crawled, or has the reason why not.
select campaign, sites, sites_tried
from {{ ref('campaign_funnel') }}
where stages_agree and sites <> sites_tried
