-- Validation keeps each listing, with or without a contact.
select campaign, listings, listings_validated
from {{ ref('campaign_funnel') }}
where stages_agree and listings <> listings_validated
