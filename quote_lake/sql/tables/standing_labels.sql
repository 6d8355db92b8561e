/*
about = """The effective label for each quote, task and target. Precedence: human, imported, rule. Conflicting labels \
of equal precedence yield no row."""

[columns]
origin = "human, imported or rule."
*/
with ranked as (
    select quote_id, task, target, label, origin
    from labels
    qualify rank() over (
        partition by quote_id, task, target order by list_position(['human', 'imported', 'rule'], origin)
    ) = 1
)
select quote_id, task, target, min(label) as label, min(origin) as origin
from ranked
group by quote_id, task, target
having min(label) = max(label)
