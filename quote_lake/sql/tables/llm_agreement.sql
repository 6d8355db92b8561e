/*
about = """How often the language model agrees with people, for each version of a prompt and each model that has \
answered it. It shows whether an edit of the guidelines helped."""

[columns]
model = "The language model."
prompt_version = "A hash of the prompt, as in llm_annotations."
codebook = "The question, guidelines and labels of that version."
first_answered_at = "The time of the first answer, in UTC."
revision = "The position of this version and model among those of the task and target, 1-based."
is_current = "Whether today's settings select this version and model."
answered = "The number of quotes with an answer, without duplicates."
compared = "The number of those quotes that have a human or imported label."
agreement = "The share of the compared quotes on which the answer equals the label."
improved = "The number of compared quotes that the previous revision got wrong and this one gets right."
worsened = "The number of compared quotes that the previous revision got right and this one gets wrong."
*/
with revisions as (
    select
        task, target, prompt_version, model, min(received_at)::timestamp as first_answered_at,
        row_number() over (partition by task, target order by min(response_id)) as revision,
        bool_or(is_current) as is_current, count(distinct asked_quote_id) as answered
    from stage.annotations
    group by task, target, prompt_version, model
),
comparisons as (
    select r.prompt_version, r.model, r.task, r.target, r.revision, a.quote_id, a.label = l.label as is_agreement
    from stage.annotations a
    join revisions r using (prompt_version, model)
    join standing_labels l on l.quote_id = a.quote_id and l.task = a.task and l.target is not distinct from a.target
    where l.origin <> 'rule'
),
scores as (
    select
        c.prompt_version, c.model, count(*) as compared, avg(c.is_agreement::int) as agreement,
        sum((c.is_agreement and not p.is_agreement)::int) filter (p.quote_id is not null)::bigint as improved,
        sum((p.is_agreement and not c.is_agreement)::int) filter (p.quote_id is not null)::bigint as worsened
    from comparisons c
    left join comparisons p on p.quote_id = c.quote_id and p.task = c.task and p.target is not distinct from c.target
        and p.revision = c.revision - 1
    group by all
)
select
    task, target, revision, model, prompt_version, codebook, first_answered_at, is_current, answered,
    coalesce(compared, 0) as compared, agreement, improved, worsened
from revisions
join model.prompts using (prompt_version)
left join scores using (prompt_version, model)
