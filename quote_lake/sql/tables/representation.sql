/*
about = """The base table of the representativity views: quote shares and seat shares by party, axis and gender. Each \
quote is counted once per scope and dimension, so query the views or filter on both columns."""

[columns]
scope = "The breakdown of the row: all, outlet or topic."
scope_value = "The outlet or topic; null if scope is all."
*/
with periods as (
    select distinct country, valid_from, valid_to from chamber_make_up
),
-- The chamber's composition is constant within a period, so dates can be aggregated by period.
date_periods as (
    select d.country, d.said_on, s.valid_from
    from (select distinct country, said_on from quotes) d
    asof join periods s on s.country = d.country and d.said_on >= s.valid_from
    where d.said_on <= coalesce(s.valid_to, d.said_on)
),
chambers as (
    select distinct country, chamber from seats
),
-- ParlaMint sittings belong to the national parliament, and identify the chamber only by an id.
national_sittings as (
    select document_id from sittings
    where (assembly ^@ 'ParlaMint' and is_upper_house is not true)
        or name_key(assembly) in (select name_key(chamber) from chambers)
),
national_members as (
    select speaker_id from memberships semi join chambers using (country, chamber)
),
-- A turn takes its sitting's assembly, regardless of the speaker's other memberships. Any other quote takes its
-- speaker's assembly. The assembly is null for the national chamber.
assembly_quotes as (
    select q.* replace (
        case
            when q.source <> 'minutes' then if(q.speaker_id in (from national_members), null, q.assembly)
            when n.document_id is null then coalesce(s.assembly, q.assembly, 'unknown')
        end as assembly
    )
    from counted_quotes() q
    left join sittings s using (document_id)
    left join national_sittings n using (document_id)
),
-- In council minutes, members of some parties always state their party and others never do. Below 80% coverage, party
-- shares would measure that reporting bias, so the party is treated as unknown.
low_party_coverage as (
    select source, country, assembly
    from assembly_quotes
    where source = 'minutes' and assembly is not null and speaker_type = 'politician'
        and not exists (from input.executive_offices where ends_with(role, ending))
    group by all
    having avg((party <> 'unknown')::int) < 0.8
),
base_quotes as (
    select
        quote_id, document_id, q.source, q.country, year(said_on) as year, speaker_type, gender,
        if(t.assembly is null, coalesce(n.successor, q.party), 'unknown') as party,
        if(t.assembly is null, axis, 'unknown') as axis,
        -- A local council is not compared with the national chamber.
        if(q.assembly is null, d.valid_from, null) as valid_from
    from assembly_quotes q
    left join date_periods d using (country, said_on)
    left join party_successors n on n.country = q.country and n.party = q.party
        and q.assembly is null and is_within(said_on, n.valid_from, n.valid_to)
    left join low_party_coverage t
        on t.source = q.source and t.assembly = q.assembly and t.country is not distinct from q.country
),
scoped_counts as (
    select 'all' as scope, null as scope_value, * exclude (quote_id, document_id), count(*) as quotes
    from base_quotes group by all
    union all
    select 'outlet', coalesce(a.outlet, 'unknown'), c.* exclude (quote_id, document_id), count(*)
    from base_quotes c join articles a using (document_id) group by all
    union all
    select 'topic', t.topic, c.* exclude (quote_id, document_id), count(*)
    from base_quotes c join stage.on_topic t using (quote_id) group by all
),
dimension_counts as (
    select
        scope, scope_value, source, country, year, speaker_type, valid_from,
        unnest(['party', 'axis', 'gender']) as dimension, unnest([party, axis, gender]) as value, quotes
    from scoped_counts
),
comparable_counts as (
    select * from dimension_counts semi join chamber_make_up using (country, valid_from, dimension)
    where speaker_type = 'politician' and value <> 'unknown'
),
period_total as (
    select * exclude (value, quotes), sum(quotes) as period_total from comparable_counts group by all
),
-- Distribute each period's quotes in proportion to its seats. This also adds rows for parties without quotes.
expected as (
    select
        p.* exclude (valid_from, period_total), m.value,
        sum((period_total * m.seat_share)::decimal(18, 9)) as expected
    from period_total p
    join chamber_make_up m using (country, valid_from, dimension)
    group by all
),
totals as (
    select
        * exclude (quotes, compared_quotes, expected), coalesce(sum(quotes), 0)::bigint as quotes,
        coalesce(sum(compared_quotes), 0)::bigint as compared_quotes, sum(expected) as expected
    from (
        select * exclude (valid_from) from dimension_counts
        union all by name
        select * exclude (valid_from, quotes), quotes as compared_quotes from comparable_counts
        union all by name
        from expected
    )
    group by all
)
select
    * exclude (expected),
    if(value = 'unknown', null, quotes / nullif(sum(quotes) filter (value <> 'unknown') over same_group, 0))
        as quote_share,
    if(value = 'unknown', null, compared_quotes / nullif(sum(compared_quotes) over same_group, 0)) as compared_share,
    if(value = 'unknown', null, coalesce(expected, 0) / sum(expected) over same_group) as seat_share
from totals
window same_group as (partition by scope, scope_value, source, country, year, speaker_type, dimension)
