select
    campaign,
    source,
    coalesce(trade, category) as category,
    count(*) as listings,
    count(*) filter (where site_status = 'ok') as listings_reached,
    count(email) as listings_with_email,
    count(phone) as listings_with_phone,
    count(email) / count(*) as yield
from {{ source('pipeline', 'validated_leads') }}
group by all
