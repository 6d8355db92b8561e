/*
about = "One row per article, sitting, dossier document or label file row."

[columns]
kind = "The document type within its source, such as article, sitting, email, decision or inventory."
first_page = "The document's first page in the file, 1-based."
last_page = "The document's last page in the file."
text = "The full text. Quotes are spans of it."
*/
select
    d.document_id, d.file_id, d.source, d.kind, coalesce(s.title, d.title) as title,
    coalesce(s.published_on, d.published_on) as published_on, d.language, d.country, d.first_page, d.last_page, r.text
from stage.documents d
join read.documents r using (reading_id, document_id)
left join stage.sibling_facts s using (document_id)
