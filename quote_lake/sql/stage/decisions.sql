/*
about = """The decision in effect for each kind, subject, task and target. For a label, that is the latest adjudication \
or else the first coder's latest label; for other kinds, the latest decision by anyone. A label from the audit queue \
stays in the audit sample after a later correction."""
*/
with ranked_decisions as (
    select
        *,
        case
            when kind <> 'label' or queue = 'adjudication' then -1
            else min(decision_id) over (partition by kind, subject_id, task, target, lower(author))
        end as precedence
    from input.decisions
)
select * exclude (precedence) replace (if(bool_or(queue = 'audit') over question, 'audit', queue) as queue)
from ranked_decisions
window question as (partition by kind, subject_id, task, target)
qualify row_number() over (question order by precedence, decision_id desc) = 1
