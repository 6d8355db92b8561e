/*
about = """Counts of human and imported stance labels, including duplicate texts, for comparison with published \
tables. A human label replaces the imported label that it corrects."""

[columns]
party = "The speaker's party on that day, or unknown."
gender = "female, male, other or unknown."
axis = "left, right or unknown."
*/
with effective_labels as (
    select quote_id, target, label
    from labels
    where task = 'stance' and origin in ('human', 'imported')
    qualify origin = min(origin) over (partition by quote_id, target)
)
select
    q.source, q.country, coalesce(q.party, 'unknown') as party, coalesce(s.gender, 'unknown') as gender,
    coalesce(p.axis, 'unknown') as axis, g.target, g.label, count(*) as quotes
from effective_labels g
join quotes q on q.quote_id = g.quote_id
left join speakers s on s.speaker_id = q.speaker_id
left join parties p on p.country = q.country and p.party = q.party
where g.label <> 'unrelated'
group by all
order by all
