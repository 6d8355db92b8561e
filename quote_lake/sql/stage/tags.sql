/*
about = """The roles, employers and media for which the trained tagger overrides the rule-based extraction; null \
elsewhere. A role or employer is propagated to the speaker's other quotes in the article that had the same extracted \
value."""
*/
with tagged as (
    select q.document_id, q.speaker_name, q.char_start, q.role as extracted_role, q.employer as extracted_employer, t.*
    from model.tags t
    join stage.quotes q using (quote_id)
),
propagated as (
    select
        q.quote_id,
        arg_min(t.role, t.char_start) filter (q.role is not distinct from t.extracted_role) as role,
        arg_min(t.employer, t.char_start) filter (q.employer is not distinct from t.extracted_employer) as employer
    from stage.quotes q
    join tagged t using (document_id, speaker_name)
    group by q.quote_id
)
select quote_id, coalesce(t.role, c.role) as role, coalesce(t.employer, c.employer) as employer, t.medium
from tagged t
full join propagated c using (quote_id)
