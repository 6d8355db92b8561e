/*
about = """What each dossier withholds on each legal ground, according to its inventory and its redactions. An item \
with two grounds is counted in two rows."""

[columns]
dossier_id = "The dossier."
path = "The dossier's file, directory or ZIP, relative to the inbox."
ground = "The article, as in redactions.ground, or unknown if it is absent or illegible."
withheld = "The number of documents that the inventory lists as withheld on this ground."
partly_released = "The number of documents that it lists as partly released."
redactions = "The number of redactions with this ground."
pages = "The number of pages that contain those redactions."
documents = "The number of documents that contain those redactions."
*/
with inventory_counts as (
    select
        dossier_id, ground,
        count(*) filter (verdict = 'withheld') as withheld,
        count(*) filter (verdict = 'partly_released') as partly_released
    from (select dossier_id, verdict, unnest(coalesce(nullif(grounds, []), ['unknown'])) as ground from inventory)
    where verdict in ('withheld', 'partly_released')
    group by all
),
redaction_counts as (
    select
        dossier_id, coalesce(ground, 'unknown') as ground, sum(boxes)::bigint as redactions,
        count(*) as pages, count(distinct document_id) as documents
    from (select document_id, page, ground, count(*) as boxes from redactions group by all)
    join (select distinct document_id, dossier_id from dossier_documents) using (document_id)
    group by all
)
select
    dossier_id, d.path, ground,
    coalesce(inventory_counts.withheld, 0) as withheld, coalesce(partly_released, 0) as partly_released,
    coalesce(redactions, 0) as redactions, coalesce(pages, 0) as pages,
    coalesce(redaction_counts.documents, 0) as documents
from inventory_counts
full join redaction_counts using (dossier_id, ground)
join dossiers d using (dossier_id)
order by d.path, redactions desc, ground
