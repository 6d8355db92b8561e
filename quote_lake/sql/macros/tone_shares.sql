/*
about = "The share of each polarity and emotion among news quotes, grouped by `dimension`: 'party' or 'role_type'."
parameters = ["dimension"]
*/
with tone_labels as (
    select
        source, country, case dimension when 'party' then party when 'role_type' then role_type end as value,
        unnest(['polarity', 'emotion']) as task, unnest([polarity, emotion]) as label
    from tones
)
select *, count(*) as quotes, quotes / sum(quotes) over (partition by source, country, value, task) as share
from tone_labels
group by source, country, value, task, label
