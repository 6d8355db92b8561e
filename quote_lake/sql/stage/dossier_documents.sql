/*
about = """The dossier of each Wob document. A dossier is a top-level entry of inbox/wob, unless that entry is a \
collection: a directory or ZIP that contains several complete dossiers, or only decisions, or only inventories."""
*/
with wob_documents as (
    select document_id, kind, path, string_split(path, '/') as parts from stage.documents where source = 'wob'
),
ancestors as (
    select document_id, kind, depth, array_to_string(parts[:depth], '/') as directory, parts[depth + 1] as child
    from wob_documents, unnest(range(1, len(parts))) as levels(depth)
),
children as (
    select
        directory, child,
        bool_or(kind = 'decision') as has_decision,
        bool_or(kind = 'inventory') as has_inventory,
        bool_or(kind in ('email', 'document')) as has_documents
    from ancestors
    group by all
),
collections as (
    select directory
    from children
    group by directory
    having count_if((has_decision or has_inventory) and has_documents) > 1
        or (count(*) > 1 and (bool_and(has_decision) or bool_and(has_inventory)))
),
dossier_paths as (
    select document_id, arg_max(directory || '/' || child, depth) as dossier_path
    from ancestors
    where depth = 1 or directory in (select directory from collections)
    group by document_id
)
select document_id, kind, path, dossier_path, left(sha256(dossier_path), 20) as dossier_id
from wob_documents
join dossier_paths using (document_id)
