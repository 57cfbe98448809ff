with scores as (
    select
        campaign,
        asset,
        run_id,
        checked_at,
        score,
        passed,
        row_count,
        json_extract_string(parts, 'yield')::double as yield
    from {{ source('pipeline', 'quality_scores') }}
),

with_baselines as (
    select
        *,
        median(score) over earlier_runs as baseline_score,
        median(yield) over earlier_runs as baseline_yield
    from scores
    window earlier_runs as (
        partition by campaign, asset
        order by checked_at
        rows between 5 preceding and 1 preceding
    )
)

select
    *,
    score - baseline_score as score_drift,
    yield - baseline_yield as yield_drift
from with_baselines
