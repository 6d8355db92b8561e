/*
about = "Quote shares and seat shares pooled over all years. Each quote is counted once per dimension."
*/
with yearly as (
    select
        *,
        seat_share * sum(compared_quotes) over (partition by source, country, year, speaker_type, dimension) as expected
    from representation
    where scope = 'all'
),
pooled as (
    select
        source, country, speaker_type, dimension, value,
        sum(quotes)::bigint as quotes, sum(compared_quotes)::bigint as compared_quotes,
        sum(quotes) filter (value <> 'unknown') as known_count,
        sum(yearly.compared_quotes) filter (value <> 'unknown') as compared_count,
        sum(coalesce(expected, 0)) filter (value <> 'unknown') as expected
    from yearly
    group by all
)
select
    * exclude (known_count, compared_count, expected),
    known_count / nullif(sum(known_count) over same_group, 0) as quote_share,
    compared_count / nullif(sum(compared_count) over same_group, 0) as compared_share,
    expected / nullif(sum(compared_count) over same_group, 0) as seat_share
from pooled
window same_group as (partition by source, country, speaker_type, dimension)
order by source, country, speaker_type, dimension, quotes desc, value
