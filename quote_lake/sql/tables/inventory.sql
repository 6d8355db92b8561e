/*
about = """One row per entry of a dossier's inventory: a document that the authority identified, whether or not it was \
released."""

[columns]
entry_id = "The inventory entry."
dossier_id = "The entry's dossier."
inventory_id = "The document, of kind inventory, that contains the entry."
position = "The entry's index in the inventory, 1-based."
page = "The page that contains the entry; null for a spreadsheet."
number = "The entry's number in the inventory, such as 12 or 1a."
reference = "The document's id in the authority's own system."
title = "The document's name, as listed."
kind = "The document type, as listed."
dated_on = "The document's date, as listed."
verdict = "released, partly_released, withheld, already_public, out_of_scope or duplicate; null if it is none of these."
verdict_text = "The verdict as written."
grounds = "The grounds for refusal, written as in redactions.ground."
sender = "The sender, as listed."
recipient = "The recipient, as listed."
remark = "The explanation, or the location of an already public document."
document_id = "The released document, or the first of its parts. Null if it was withheld or was not found."
*/
select
    entry_id, dossier_id, inventory_id, position, page, number, reference, title, kind, dated_on, verdict, verdict_text,
    grounds, sender, recipient, remark, document_ids[1] as document_id
from stage.entries
