/*
about = "Each Wob document's dossier and inventory entry."

[columns]
dossier_id = "The document's dossier."
entry_id = "The document's inventory entry; null if no entry matches its stamped number or file name."
number = "The document's number in the inventory."
*/
with links as (
    select unnest(document_ids) as document_id, entry_id, coalesce(number, reference) as number from stage.entries
)
select document_id, dossier_id, entry_id, number
from stage.dossier_documents
left join links using (document_id)
