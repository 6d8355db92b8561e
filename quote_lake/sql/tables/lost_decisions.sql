/*
about = """User decisions whose quote, document or speaker is not in the lake. They remain in decisions.sqlite and \
apply again if the subject reappears."""

[columns]
decision_id = "The decision in decisions.sqlite."
kind = "label, off_topic, speaker, merge or span."
subject_id = "The quote, document or speaker that the decision applies to."
value = "The decided value."
author = "The user who made the decision."
made_at = "When the decision was made."
*/
with subjects as (
    select quote_id as subject_id from stage.quotes
    union all select document_id from stage.documents
    union all select unnest([unmerged_id, spelling_id]) from stage.identities
    union all select listed_id from stage.roster
)
select decision_id, kind, subject_id, task, target, value, author, made_at
from stage.decisions
anti join subjects using (subject_id)
where kind in ('label', 'off_topic', 'speaker', 'merge', 'span')
