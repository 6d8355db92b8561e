/*
about = """Each roster row whose party another roster contradicts in an overlapping period, with the row that wins \
there. The later file wins, except that a row without dates, such as in a list of today's members, yields to one with \
dates. A bundled row, whose path is null, yields to all others."""
*/
with entries as (
    select
        *,
        (not is_bundled, coalesce(valid_from, valid_to) is not null, arrival_rank) as precedence,
        coalesce(valid_from, date '0001-01-01') as first_day,
        coalesce(valid_to, date '9999-12-31') as last_day
    from stage.roster
    where party is not null
),
conflicts as (
    select
        e.speaker_id, e.party, e.valid_from, e.valid_to, e.path,
        w.path as winning_path, w.party as winning_party,
        w.first_day <= e.first_day and e.last_day <= w.last_day as is_replaced
    from entries e
    join entries w
        on w.speaker_id = e.speaker_id and w.path is distinct from e.path and w.precedence > e.precedence
        and w.first_day <= e.last_day and e.first_day <= w.last_day
    -- A file that also lists the row's party in that period agrees with it.
    qualify not bool_or(w.party = e.party)
        over (partition by e.speaker_id, e.party, e.valid_from, e.valid_to, e.path, w.path)
)
select distinct * from conflicts
