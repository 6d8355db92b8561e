/*
about = """The share of each party, axis and gender among the sources that the news cites, directly or indirectly. A \
source counts once per story and dimension, however often it is quoted. Off-topic articles are excluded."""

[columns]
speaker_type = "politician, for a source with a party; otherwise other."
sources = "The number of pairs of a story and a source."
indirect_only = "How many of them are cited without being quoted."
source_share = "The value's share of the sources with a known value, for the same country, year and speaker type."
seat_share = "The value's mean share of the chamber on the dates of those sources. Null for non-politicians."
*/
with story_sources as (
    select
        min(c.said_on) as said_on, c.gender, min(c.party) as party, sum(direct_count) = 0 as is_indirect_only,
        coalesce(arg_min(c.country, c.party), min(c.country)) as country
    from cited_sources c
    join articles a using (document_id)
    where not a.is_off_topic and not a.is_excluded
    group by a.story_id, c.speaker_id, c.gender
),
source_values as (
    select
        country, said_on, year(said_on) as year,
        case when party is null then 'other' else 'politician' end as speaker_type,
        is_indirect_only, unnest(['party', 'axis', 'gender']) as dimension, unnest([party, p.axis, s.gender]) as value
    from story_sources s
    left join parties p using (country, party)
),
seat_sums as (
    select s.country, year, speaker_type, s.dimension, m.value, sum(m.seat_share) as seat_sum
    from source_values s
    join chamber_make_up m on m.country = s.country and m.dimension = s.dimension
        and s.said_on between m.valid_from and coalesce(m.valid_to, s.said_on)
    where speaker_type = 'politician' and s.value is not null
    group by all
),
totals as (
    select
        country, year, speaker_type, dimension, coalesce(value, 'unknown') as value,
        count(is_indirect_only) as sources, count(*) filter (is_indirect_only) as indirect_only, sum(seat_sum) as seat_sum
    from (from source_values union all by name from seat_sums)
    group by all
)
select
    * exclude (seat_sum),
    case when value <> 'unknown' then sources / nullif(sum(sources) filter (value <> 'unknown') over same_group, 0) end
        as source_share,
    case when value <> 'unknown' then coalesce(seat_sum, 0) / sum(seat_sum) over same_group end as seat_share
from totals
window same_group as (partition by country, year, speaker_type, dimension)
order by country, year, speaker_type, dimension, sources desc, value
