/*
about = "The frequencies of roles, employers, media and speech verbs. Each quote is counted once per dimension."

[columns]
dimension = "role, role_type, employer, employer_type, medium or speech_verb."
value = "The role, employer, medium or verb, or unknown."
speakers = "The number of named speakers."
quote_share = "The value's share of the source's and country's quotes for which the dimension is known."
*/
with attribute_counts as (
    select
        source, country, speaker_id, role, role_type, employer, employer_type, medium, speech_verb, count(*) as quotes
    from counted_quotes()
    group by all
),
unpivoted as (
    select
        source, country, speaker_id, quotes,
        unnest(['role', 'role_type', 'employer', 'employer_type', 'medium', 'speech_verb']) as dimension,
        unnest([lower(role), role_type, employer, employer_type, medium, lower(speech_verb)]) as value
    from attribute_counts
),
counts as (
    select source, country, dimension, value, sum(quotes)::bigint as quotes, count(distinct speaker_id) as speakers
    from unpivoted
    group by all
)
select
    * replace (coalesce(value, 'unknown') as value),
    if(counts.value is null, null, quotes / sum(quotes) filter (counts.value is not null) over same_group)
        as quote_share
from counts
window same_group as (partition by source, country, dimension)
