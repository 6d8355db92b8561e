/*
about = """Labels from users, label files and rules. A user's correction is a separate row from the label that it \
corrects. Of two label files that disagree, only the later one's label is here."""

[columns]
origin = "human, imported or rule. A human label takes precedence."
is_audit = "Whether a user labelled the quote as part of the random audit sample."
*/
with all_labels as (
    select l.quote_id, l.task, l.target, l.label, l.origin, false as is_audit
    from read.labels l
    join stage.documents d using (reading_id, document_id)
    where d.source <> 'labels'
    union
    -- The same row can occur in several label files, each with its own labels.
    select quote_id, task, target, label, origin, false from stage.imported_labels where not is_overridden
    union
    select subject_id, task, target, value, 'human', queue is not distinct from 'audit'
    from stage.decisions
    where kind = 'label'
)
select * from all_labels semi join stage.quotes using (quote_id) where label is not null
