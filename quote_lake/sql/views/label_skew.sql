/*
about = """The label distribution of each task, language and target. A model trained on a skewed distribution tends to \
predict the majority label."""

[columns]
target = "The labels' target. Stance on bills and other undeclared targets is pooled under null."
origin = "human, imported or rule."
share = "The label's share of the labels with that task, language, target and origin."
*/
with counts as (
    select
        l.task, q.language,
        case when l.task <> 'stance' or l.target in (select target from targets) then l.target end as target,
        l.origin, l.label, count(*) as quotes
    from labels l
    join quotes q on q.quote_id = l.quote_id
    where l.label <> 'unrelated'
    group by all
)
select *, quotes / sum(quotes) over (partition by task, language, target, origin) as share
from counts
order by task, language, target, origin, quotes desc, label
