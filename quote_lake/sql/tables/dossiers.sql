/*
about = "One row per dossier: the file, directory or ZIP that was released in response to one request."

[columns]
dossier_id = "The dossier. Derived from its path."
path = "The dossier's file, directory or ZIP, relative to the inbox."
title = "The subject of its decision letter, or else its file or directory name."
decided_on = "The date of its latest decision letter."
documents = "The number of released documents."
entries = "The number of inventory entries."
withheld = "The number of inventory entries that were withheld."
*/
with document_counts as (
    select
        p.dossier_id, p.dossier_path as path,
        first(d.title order by d.published_on desc, d.title) filter (p.kind = 'decision') as title,
        max(d.published_on) filter (p.kind = 'decision') as decided_on,
        count(*) filter (p.kind in ('email', 'document')) as documents
    from stage.dossier_documents p
    join stage.documents d using (document_id)
    group by all
),
entry_counts as (
    select dossier_id, count(*) as entries, count(*) filter (verdict = 'withheld') as withheld
    from stage.entries
    group by dossier_id
)
select
    dossier_id, path, coalesce(title, parse_filename(path)) as title, decided_on, documents,
    coalesce(entries, 0) as entries, coalesce(withheld, 0) as withheld
from document_counts
left join entry_counts using (dossier_id)
