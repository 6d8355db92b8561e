/*
about = """The indirect statements of the documents in stage.documents, as extracted. Like a quote's id, a statement's \
depends on its document and its words, not on its offsets."""
*/
select
    left(sha256(concat_ws(
        ' ', document_id, 'indirect', s.text, row_number() over (partition by document_id, s.text order by char_start)
    )), 20) as statement_id,
    s.* exclude (quote_id),
    d.source, d.language, d.country, d.published_on as said_on
from read.statements s
join stage.documents d using (reading_id, document_id)
